import {
  Check,
  Download,
  Ellipsis,
  Play,
  RefreshCw,
  ShieldCheck,
  Shrink,
  Trash2,
  Undo2,
} from "lucide-react";
import { useState } from "react";
import { attempt } from "../controls/alerts";
import { Button, IconButton } from "../controls/Button";
import { Confirm } from "../controls/Dialog";
import { Menu, type MenuItem } from "../controls/Menu";
import type { Fit, ModelEntry, ModelList } from "../ipc/bindings";
import { fileSize, memorySize } from "../words/quantities";
import * as models from "./models";
import { QuantizeDialog } from "./QuantizeDialog";

export function ModelRow({ model, list }: { model: ModelEntry; list: ModelList }) {
  const { id, name, fit, waiting } = model;
  const [removing, setRemoving] = useState(false);
  const [quantizing, setQuantizing] = useState(false);
  const items = choices(
    model,
    () => setQuantizing(true),
    () => setRemoving(true),
  );
  return (
    <li className="model-row">
      <div className="model-text">
        <strong>
          {name} <small>{model.licence}</small>{" "}
          {id === list.recommended && <span className="badge">Recommended</span>}
          {model.outdated && <span className="badge">Has an update</span>}
        </strong>
        <span>{model.about}</span>
        {fit && (
          <span className="model-fit" data-fits={fit.fits}>
            {fitInWords(fit)}
          </span>
        )}
        {waiting && fit?.fits && !fit.low_memory && (
          <span className="model-fit">{`Reads ${waiting.in_words}`}</span>
        )}
      </div>
      <MainButton model={model} active={id === list.active} />
      {items.length > 0 ? (
        <Menu items={items}>
          <IconButton icon={Ellipsis} label={`Options for ${name}`} />
        </Menu>
      ) : (
        <span className="button button-icon" />
      )}
      {quantizing && <QuantizeDialog model={model} onClose={() => setQuantizing(false)} />}
      {removing && (
        <Confirm
          title={`Remove ${name}?`}
          description="Carrel’s own copy is deleted. A file that you or another program keep stays, and so do your chats."
          action="Remove"
          onConfirm={() => attempt(models.removeModel(id))}
          onClose={() => setRemoving(false)}
        />
      )}
    </li>
  );
}

function fitInWords({ fits, low_memory, total_bytes }: Fit): string {
  const memory = `about ${memorySize(total_bytes)} of memory`;
  if (!fits) return `Too large for this computer: it needs ${memory}`;
  return low_memory
    ? `Runs slowly, from the disk, in ${memory}`
    : `Fits this computer, in ${memory}`;
}

function MainButton({ model, active }: { model: ModelEntry; active: boolean }) {
  const { id, name, download_bytes, downloaded_bytes } = model;
  const busy = models.useModels(({ setup }) => setup !== null);
  if (active)
    return (
      <span className="model-active">
        <Check aria-hidden /> In use
      </span>
    );
  if (models.isInstalled(model))
    return (
      <Button aria-label={`Use ${name}`} onClick={() => attempt(models.selectModel(id))}>
        Use
      </Button>
    );
  const paused = downloaded_bytes > 0;
  const left = fileSize(Math.max(0, download_bytes - downloaded_bytes));
  return (
    <Button
      className="model-download"
      icon={paused ? Play : Download}
      aria-label={paused ? `Resume, ${left} left: ${name}` : `Download ${name}, ${left}`}
      disabled={busy}
      onClick={() => attempt(models.installModel(model))}
    >
      {paused ? `Resume, ${left} left` : left}
    </Button>
  );
}

function choices(model: ModelEntry, onQuantize: () => void, onRemove: () => void): MenuItem[] {
  const { id, earlier_bytes: earlier } = model;
  const installed = models.isInstalled(model);
  const item = (
    offered: boolean,
    label: string,
    icon: MenuItem["icon"],
    work: () => Promise<unknown>,
  ) => (offered ? [{ label, icon, onSelect: () => attempt(work()) }] : []);
  return [
    ...item(model.outdated, "Update", RefreshCw, () => models.updateModel(model)),
    ...item(installed, "Check its files", ShieldCheck, () => models.verifyModel(model)),
    ...item(earlier !== null, "Go back to the other revision", Undo2, () =>
      models.rollBackModel(id),
    ),
    ...item(earlier !== null, `Delete the other revision, ${fileSize(earlier ?? 0)}`, Trash2, () =>
      models.removeEarlierRevision(id),
    ),
    ...models.PRECISIONS.slice(1).flatMap(([precision, bits]) =>
      item(model.any_precision, `Download and keep in ${bits}`, Download, () =>
        models.installModel(model, precision),
      ),
    ),
    ...(model.any_precision || model.path?.endsWith(".gguf")
      ? [{ label: "Make a smaller copy…", icon: Shrink, onSelect: onQuantize }]
      : []),
    ...(installed || model.downloaded_bytes > 0
      ? [{ label: "Remove", icon: Trash2, danger: true, onSelect: onRemove }]
      : []),
  ];
}
