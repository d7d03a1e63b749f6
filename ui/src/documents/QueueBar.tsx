import { CircleAlert, Clock, X } from "lucide-react";
import { useEffect, useState } from "react";
import type { Desk } from "../chat/desks";
import { attempt } from "../controls/alerts";
import { Button, IconButton } from "../controls/Button";
import { Dialog } from "../controls/Dialog";
import { Busy } from "../controls/JobProgress";
import { onImports, withdrawImport, withdrawImports } from "../ipc/library";
import type { Import } from "../ipc/types";
import { count } from "../words/quantities";
import { HeldNote, notedArrivals } from "./ArrivalNotes";
import { refreshQueue } from "./arrivals";
import { activity, isPending, shareDone, useQueue } from "./queue";

/** The whole queue in one line. `welcoming` says that the pane itself shows a lone arrival. */
export function QueueBar({ desk, welcoming }: { desk: Desk; welcoming: boolean }) {
  useEffect(() => onImports(() => attempt(refreshQueue())), []);
  const queue = useQueue();
  const [open, setOpen] = useState(false);
  const { files, pending, held, done } = queue;
  if (open && pending + held === 0) setOpen(false);

  const lone = welcoming && pending + done === 1 && desk.arrivals.some(isPending);
  const working = pending > 0 && !lone;
  const unnoted = held - notedArrivals(desk).length;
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
          <Button onClick={() => attempt(withdrawImports(true))}>Dismiss those not added</Button>
        )}
        {pending > 0 && (
          <Button onClick={() => attempt(withdrawImports(false))}>Cancel the rest</Button>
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
        onClick={() => attempt(withdrawImport(file.id))}
      />
    </li>
  );
}
