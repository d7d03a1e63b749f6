import { Check, Download } from "lucide-react";
import { useCallback, useEffect } from "react";
import { attempt } from "../controls/alerts";
import { Button } from "../controls/Button";
import { Choice } from "../controls/Choice";
import { Dialog } from "../controls/Dialog";
import { useLoaded } from "../controls/useLoaded";
import { commands, type Engine, type ModelEntry, type ModelList } from "../ipc/bindings";
import { fileSize, memorySize } from "../words/quantities";
import { ModelRow } from "./ModelRow";
import {
  findModel,
  installSearchModels,
  isInstalled,
  linkFoundModel,
  refreshModels,
  showChooser,
  useModels,
} from "./models";
import { ImportModel, ModelSetup } from "./ModelSetup";

export function ModelChooser() {
  const list = useModels((models) => models.list);
  // The command line may have changed the list.
  useEffect(() => attempt(refreshModels().then(commands.measureMachine).then(refreshModels)), []);
  if (!list) return null;

  const group = (heading: string, models: ModelEntry[]) =>
    models.length > 0 && (
      <section>
        <h3 className="eyebrow">{heading}</h3>
        <ul>
          {models.map((model) => (
            <ModelRow key={model.id} model={model} list={list} />
          ))}
        </ul>
      </section>
    );
  return (
    <Dialog
      wide
      title="Models"
      description="A model runs on this computer. A larger one answers better, but is slower and needs more memory."
      onClose={() => showChooser(false)}
    >
      <div className="model-list">
        {group("On this computer", list.models.filter(isInstalled))}
        <FoundRows list={list} />
        {group(
          "To download",
          list.models.filter((model) => !isInstalled(model)),
        )}
        <SearchRow list={list} />
        {list.has_two_engines && <EngineChoice engine={list.engine} />}
      </div>
      <ModelSetup />
      <div className="dialog-actions model-actions">
        <ImportModel />
        <Button onClick={() => showChooser(false)}>Done</Button>
      </div>
    </Dialog>
  );
}

function EngineChoice({ engine }: { engine: Engine }) {
  const choose = async (engine: Engine) => {
    await commands.setPreferences({ ...(await commands.getPreferences()), engine });
    await commands.measureMachine();
    await refreshModels();
  };
  return (
    <section>
      <h3 className="eyebrow">Engine</h3>
      <Choice<Engine>
        label="Each engine needs its own download of a model"
        value={engine}
        among={["mlx", "llama"]}
        inWords={(engine) => (engine === "mlx" ? "MLX" : "llama.cpp")}
        onChange={(engine) => attempt(choose(engine))}
      />
    </section>
  );
}

function SearchRow({ list }: { list: ModelList }) {
  const { installed, download_bytes } = list.search;
  const memory = findModel(list, list.active)?.fit?.search_bytes ?? 0;
  const busy = useModels(({ setup }) => setup !== null);
  return (
    <section>
      <h3 className="eyebrow">For search and checking</h3>
      <div className="model-row">
        <div className="model-text">
          <strong>Search and check by meaning</strong>
          <span>
            Three small models. They find passages worded unlike your question, in any language, and
            check whether an English source supports a statement.
          </span>
          {memory > 0 && (
            <span className="model-fit">
              About {memorySize(memory)} of memory, counted in the estimate for the model in use
            </span>
          )}
        </div>
        {installed ? (
          <span className="model-active">
            <Check aria-hidden /> In use
          </span>
        ) : (
          <Button
            className="model-download"
            icon={Download}
            aria-label={`Download the models for search and checking, ${fileSize(download_bytes)}`}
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

function FoundRows({ list }: { list: ModelList }) {
  // What is linked leaves this list, so it is read again with the other.
  const { value: found = [] } = useLoaded(
    useCallback(
      async () => (await commands.foundModels()).filter(({ id }) => !findModel(list, id)?.path),
      [list],
    ),
  );
  const busy = useModels(({ setup }) => setup !== null);
  if (found.length === 0) return null;
  return (
    <section>
      <h3 className="eyebrow">Held by other programs</h3>
      <ul>
        {found.map(({ id, holder, bytes, needs_conversion }) => (
          <li key={id} className="model-row">
            <div className="model-text">
              <strong>{id}</strong>
              <span>
                {holder} · {fileSize(bytes)} ·{" "}
                {needs_conversion ? "Carrel makes a smaller copy" : "used where it lies"}
              </span>
            </div>
            <Button
              aria-label={`Use ${id}`}
              disabled={busy}
              onClick={() => attempt(linkFoundModel(id))}
            >
              Use
            </Button>
          </li>
        ))}
      </ul>
    </section>
  );
}
