import { File, Folder, FolderDown, HardDrive } from "lucide-react";
import { attempt } from "../controls/alerts";
import { Button } from "../controls/Button";
import { JobProgress } from "../controls/JobProgress";
import { Menu } from "../controls/Menu";
import { Note } from "../controls/Note";
import { Notices } from "../controls/Notices";
import { stop } from "../ipc/commands";
import { importModel, PRECISIONS, useModels } from "./models";
import "./models.css";

/** How the download or import is going, and what it had to say. */
export function ModelSetup() {
  const { setup, notices, error } = useModels();
  return (
    <>
      <Notices notices={notices} onDismiss={() => useModels.setState({ notices: [] })} />
      {error && (
        <Note tone="error" onDismiss={() => useModels.setState({ error: null })}>
          {error}
        </Note>
      )}
      {setup && (
        <div className="model-setup">
          <JobProgress progress={setup.progress} idle="Setting up the model" />
          <Button
            title="A download goes on from here when you resume it"
            onClick={() => attempt(stop(setup.job))}
          >
            Pause
          </Button>
        </div>
      )}
    </>
  );
}

export function ImportModel({ look }: { look?: "quiet" }) {
  const busy = useModels(({ setup }) => setup !== null);
  return (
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
      ]}
    >
      <Button look={look} icon={HardDrive} disabled={busy}>
        Use a model from disk
      </Button>
    </Menu>
  );
}
