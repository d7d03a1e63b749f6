import { File, Folder, HardDrive } from "lucide-react";
import { attempt } from "../controls/alerts";
import { Button } from "../controls/Button";
import { JobProgress } from "../controls/JobProgress";
import { Menu } from "../controls/Menu";
import { Note } from "../controls/Note";
import { stop } from "../ipc/commands";
import { importModel, useModels } from "./models";
import "./models.css";

/** How the download or import is going, and what it had to say. */
export function ModelSetup() {
  const { setup, notices, error } = useModels();
  return (
    <>
      {notices.length > 0 && (
        <Note onDismiss={() => useModels.setState({ notices: [] })}>
          {notices.map((notice, index) => (
            <p key={index}>{notice}</p>
          ))}
        </Note>
      )}
      {error && (
        <Note tone="error" onDismiss={() => useModels.setState({ error: null })}>
          {error}
        </Note>
      )}
      {setup && (
        <div className="model-setup">
          <JobProgress progress={setup.progress} idle="Setting up the model" />
          <Button aria-label="Stop setting up the model" onClick={() => attempt(stop(setup.job))}>
            Stop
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
        { label: "A GGUF file…", icon: File, onSelect: () => attempt(importModel(false)) },
        {
          label: "A safetensors folder…",
          icon: Folder,
          onSelect: () => attempt(importModel(true)),
        },
      ]}
    >
      <Button look={look} icon={HardDrive} disabled={busy}>
        Use a model from disk
      </Button>
    </Menu>
  );
}
