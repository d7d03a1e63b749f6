import { CircleAlert, CircleCheck, CircleMinus } from "lucide-react";
import { useEffect, useState } from "react";
import { closePanel } from "../app/panels";
import { attempt } from "../controls/alerts";
import { Button } from "../controls/Button";
import { CopyButton } from "../controls/CopyButton";
import { Dialog } from "../controls/Dialog";
import { JobProgress } from "../controls/JobProgress";
import { Note } from "../controls/Note";
import { commands, type Diagnosis } from "../ipc/bindings";
import { toError } from "../ipc/error";
import { newJob, type Progress } from "../ipc/job";
import "./help.css";

const MARKS = { passed: CircleCheck, failed: CircleAlert, skipped: CircleMinus };

export function DoctorDialog() {
  const [progress, setProgress] = useState<Progress | null>(null);
  const [found, setFound] = useState<Diagnosis | null>(null);
  const [error, setError] = useState<string | null>(null);
  useEffect(() => {
    const job = newJob((update) => update.kind === "progress" && setProgress(update));
    commands.examine(job).then(setFound, (thrown: unknown) => {
      const { code, message } = toError(thrown);
      if (code !== "stopped") setError(message);
    });
    return () => attempt(commands.stop(job.id));
  }, []);

  return (
    <Dialog
      wide
      title="Check this computer"
      description="Carrel tries each part that depends on this computer. The report holds nothing private, so you can paste it into a bug report."
      onClose={closePanel}
    >
      {error && <Note tone="error">{error}</Note>}
      {!found && !error && <JobProgress progress={progress} idle="Checking this computer" />}
      {found && <Findings found={found} />}
      <div className="dialog-actions">
        {found && <CopyButton text={found.report} />}
        <Button onClick={closePanel}>{found || error ? "Done" : "Stop"}</Button>
      </div>
    </Dialog>
  );
}

function Findings({ found: { checks, healthy, system } }: { found: Diagnosis }) {
  return (
    <div className="help" role="region" aria-label="Findings" tabIndex={0}>
      <p role="status">
        <strong>{healthy ? "Nothing is wrong." : "Something needs your attention."}</strong>{" "}
        {system}.
      </p>
      <dl className="help-jobs findings">
        {checks.map(({ name, health, detail }) => {
          const Mark = MARKS[health];
          return (
            <div key={name} data-health={health}>
              <dt>
                <Mark role="img" aria-label={health} /> {name}
              </dt>
              <dd>{detail}</dd>
            </div>
          );
        })}
      </dl>
    </div>
  );
}
