import { Check, Download, Trash2 } from "lucide-react";
import { useEffect, useState } from "react";
import { attempt } from "../controls/alerts";
import { Button, IconButton } from "../controls/Button";
import { Confirm, Dialog } from "../controls/Dialog";
import type { ModelEntry, ModelList, SearchModels } from "../ipc/types";
import { fileSize } from "../words/quantities";
import {
  installModel,
  installSearchModels,
  isInstalled,
  refreshModels,
  removeModel,
  selectModel,
  showChooser,
  useModels,
} from "./models";
import { ImportModel, ModelSetup } from "./ModelSetup";

export function ModelChooser() {
  const list = useModels((models) => models.list);
  // The command line may have changed the list.
  useEffect(() => attempt(refreshModels()), []);
  if (!list) return null;

  const groups = {
    "On this computer": list.models.filter(isInstalled),
    "To download": list.models.filter((model) => !isInstalled(model)),
  };
  return (
    <Dialog
      wide
      title="Models"
      description="A model runs on this computer. A larger one answers better, but is slower and needs more memory."
      onClose={() => showChooser(false)}
    >
      <div className="model-list">
        {Object.entries(groups).map(
          ([heading, models]) =>
            models.length > 0 && (
              <section key={heading}>
                <h3 className="eyebrow">{heading}</h3>
                <ul>
                  {models.map((model) => (
                    <ModelRow key={model.id} model={model} list={list} />
                  ))}
                </ul>
              </section>
            ),
        )}
        <SearchRow search={list.search} />
      </div>
      <ModelSetup />
      <div className="dialog-actions model-actions">
        <ImportModel />
        <Button onClick={() => showChooser(false)}>Done</Button>
      </div>
    </Dialog>
  );
}

function SearchRow({ search: { installed, download_bytes } }: { search: SearchModels }) {
  const busy = useModels(({ setup }) => setup !== null);
  return (
    <section>
      <h3 className="eyebrow">For search</h3>
      <div className="model-row">
        <div className="model-text">
          <strong>Search by meaning</strong>
          <span>Two small English models that find passages worded unlike your question.</span>
        </div>
        {installed ? (
          <span className="model-active">
            <Check aria-hidden /> In use
          </span>
        ) : (
          <Button
            className="model-download"
            icon={Download}
            aria-label={`Download the search models, ${fileSize(download_bytes)}`}
            disabled={busy}
            onClick={() => attempt(installSearchModels())}
          >
            {fileSize(download_bytes)}
          </Button>
        )}
      </div>
    </section>
  );
}

function ModelRow({ model, list }: { model: ModelEntry; list: ModelList }) {
  const { id, name } = model;
  const busy = useModels(({ setup }) => setup !== null);
  const [removing, setRemoving] = useState(false);
  return (
    <li className="model-row">
      <div className="model-text">
        <strong>
          {name} <small>{model.licence}</small>{" "}
          {id === list.recommended && <span className="badge">Recommended</span>}
        </strong>
        <span>{model.about}</span>
      </div>
      {isInstalled(model) ? (
        <>
          {id === list.active ? (
            <span className="model-active">
              <Check aria-hidden /> In use
            </span>
          ) : (
            <Button aria-label={`Use ${name}`} onClick={() => attempt(selectModel(id))}>
              Use
            </Button>
          )}
          <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => setRemoving(true)} />
        </>
      ) : (
        <Button
          className="model-download"
          icon={Download}
          aria-label={`Download ${name}, ${fileSize(model.download_bytes)}`}
          disabled={busy}
          onClick={() => attempt(installModel(id))}
        >
          {fileSize(model.download_bytes)}
        </Button>
      )}
      {removing && (
        <Confirm
          title={`Remove ${name}?`}
          description="Carrel’s copy of the model is deleted. Your chats and documents stay."
          action="Remove"
          onConfirm={() => attempt(removeModel(id))}
          onClose={() => setRemoving(false)}
        />
      )}
    </li>
  );
}
