import { File, Folder, FolderDown, HardDrive, Shrink, X } from "lucide-react";
import { useState } from "react";
import { attempt } from "../controls/alerts";
import { Button, IconButton } from "../controls/Button";
import { JobProgress } from "../controls/JobProgress";
import { Menu } from "../controls/Menu";
import { Note } from "../controls/Note";
import { Notices } from "../controls/Notices";
import { commands, type ModelEntry } from "../ipc/bindings";
import { fileSize } from "../words/quantities";
import { FallbackOffer } from "./FallbackOffer";
import { findModel, importModel, PRECISIONS, resumable, setUp, useModels } from "./models";
import { QuantizeDialog } from "./QuantizeDialog";
import "./models.css";

/** How the download or import is going, and what it had to say or to ask. */
export function ModelSetup() {
  const { notices, error } = useModels();
  return (
    <>
      <Notices notices={notices} onDismiss={() => useModels.setState({ notices: [] })} />
      {error && (
        <Note tone="error" onDismiss={() => useModels.setState({ error: null })}>
          {error}
        </Note>
      )}
      <FallbackOffer />
      <Work />
    </>
  );
}

/** Pause and Resume are one button, so that it keeps its place and the focus. */
function Work() {
  const models = useModels();
  const { list, setup, paused } = models;
  const tasks = resumable(models);
  const download = tasks[0]?.download;
  if (!setup && !download) return null;
  return (
    <div className="model-setup">
      {download ? (
        <Paused name={download.name} model={findModel(list, download.id)} />
      ) : (
        <JobProgress progress={setup?.progress ?? null} idle="Setting up the model" />
      )}
      <Button onClick={() => attempt(setup ? commands.stop(setup.job) : setUp(...tasks))}>
        {!setup ? "Resume" : setup.task.download ? "Pause" : "Stop"}
      </Button>
      {paused.length > 0 && list?.active && !setup && (
        <IconButton
          icon={X}
          label="Resume later"
          onClick={() => useModels.setState({ paused: [] })}
        />
      )}
    </div>
  );
}

function Paused({ name, model }: { name: string; model: ModelEntry | undefined }) {
  const { downloaded_bytes: done = 0, download_bytes: total = 0 } = model ?? {};
  const label = `The download of ${name} is paused`;
  const measured = done > 0 && total > 0;
  return (
    <div className="job-progress" role="status">
      <p>{measured ? `${label} at ${fileSize(done)} of ${fileSize(total)}` : label}</p>
      {measured && <progress value={done / total} aria-label={label} />}
    </div>
  );
}

export function ImportModel({ look }: { look?: "quiet" }) {
  const busy = useModels(({ setup }) => setup !== null);
  const [quantizing, setQuantizing] = useState(false);
  return (
    <>
      <Menu
        items={[
          { label: "A GGUF file…", icon: File, onSelect: () => attempt(importModel(false, null)) },
          {
            label: "A model folder…",
            icon: Folder,
            onSelect: () => attempt(importModel(true, null)),
          },
          ...PRECISIONS.map(([precision, bits]) => ({
            label: `A safetensors folder, copied in ${bits}…`,
            icon: FolderDown,
            onSelect: () => attempt(importModel(true, precision)),
          })),
          {
            label: "A larger model, made smaller here…",
            icon: Shrink,
            onSelect: () => setQuantizing(true),
          },
        ]}
      >
        <Button look={look} icon={HardDrive} disabled={busy}>
          Use a model from disk
        </Button>
      </Menu>
      {quantizing && <QuantizeDialog onClose={() => setQuantizing(false)} />}
    </>
  );
}
