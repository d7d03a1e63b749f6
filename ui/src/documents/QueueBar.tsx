import { CircleAlert, Clock, X } from "lucide-react";
import { useState } from "react";
import { attempt } from "../controls/alerts";
import { Button, IconButton } from "../controls/Button";
import { Dialog } from "../controls/Dialog";
import { Busy } from "../controls/JobProgress";
import { commands, type Import } from "../ipc/bindings";
import { count } from "../words/quantities";
import { HeldNote, notedArrivals } from "./ArrivalNotes";
import { activity, isPending, shareDone, useQueue } from "./queue";

interface Props {
  /** The files that are bound for the chat or the table on screen. */
  arrivals: Import[];
  /** Whether the pane itself shows a lone arrival. */
  welcoming: boolean;
}

/** The whole queue in one line. */
export function QueueBar({ arrivals, welcoming }: Props) {
  const queue = useQueue();
  const [open, setOpen] = useState(false);
  const { files, pending, held, done } = queue;
  if (open && pending + held === 0) setOpen(false);

  const lone = welcoming && pending + done === 1 && arrivals.some(isPending);
  const working = pending > 0 && !lone;
  const unnoted = held - notedArrivals(arrivals).length;
  const current = files.find(({ state }) => state === "reading") ?? files.find(isPending);
  return (
    <>
      {(working || unnoted > 0) && (
        <div className="queue-bar">
          {working ? <Busy /> : <CircleAlert aria-hidden />}
          {working && (
            <>
              <strong>
                {done + pending === 1 ? "Adding" : `Adding ${done + 1} of ${done + pending}`}
              </strong>
              <span className="truncate">
                {current && `${current.file} · ${activity(current)}`}
              </span>
              <progress value={shareDone(queue)} aria-label="Adding documents" />
            </>
          )}
          {unnoted > 0 && (
            <span className="queue-held" role="status">
              {count(held, "file")} not added
            </span>
          )}
          <Button look="quiet" aria-label="Show the import queue" onClick={() => setOpen(true)}>
            Show
          </Button>
        </div>
      )}
      {open && <QueueDialog onClose={() => setOpen(false)} />}
    </>
  );
}

function QueueDialog({ onClose }: { onClose: () => void }) {
  const { files, pending, held } = useQueue();
  const coming = files.filter(isPending);
  const unlisted = pending + held - files.length;
  return (
    <Dialog
      wide
      title="Import queue"
      description="Files are read in the background, also after a restart. Until a file is added, answers don’t use it."
      onClose={onClose}
    >
      <div className="shelf">
        {files
          .filter((file) => !isPending(file))
          .map((file) => (
            <HeldNote key={file.id} held={file} mayFocus={false} />
          ))}
        {coming.length > 0 && (
          <ul aria-label="Files on their way">
            {coming.map((file) => (
              <PendingRow key={file.id} file={file} />
            ))}
          </ul>
        )}
        {unlisted > 0 && <p className="shelf-note">and {count(unlisted, "more file")}</p>}
      </div>
      <div className="dialog-actions">
        {held > 0 && (
          <Button onClick={() => attempt(commands.withdrawImports(true))}>
            Dismiss those not added
          </Button>
        )}
        {pending > 0 && (
          <Button onClick={() => attempt(commands.withdrawImports(false))}>Cancel the rest</Button>
        )}
        <Button look="primary" onClick={onClose}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}

function PendingRow({ file }: { file: Import }) {
  return (
    <li className="shelf-row">
      {file.state === "reading" ? <Busy /> : <Clock aria-hidden />}
      <span className="truncate">{file.file}</span>
      <span className="shelf-detail">{activity(file)}</span>
      <IconButton
        icon={X}
        label={`Cancel ${file.file}`}
        onClick={() => attempt(commands.withdrawImport(file.id))}
      />
    </li>
  );
}
