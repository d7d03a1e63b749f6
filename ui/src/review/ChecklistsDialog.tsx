import { Download, FolderOpen, Plus, Trash2 } from "lucide-react";
import { useEffect, useState } from "react";
import { closePanel } from "../app/panels";
import { attempt } from "../controls/alerts";
import { Button, IconButton } from "../controls/Button";
import { Confirm, Dialog } from "../controls/Dialog";
import { Note } from "../controls/Note";
import { commands, type Checklist } from "../ipc/bindings";
import { toError } from "../ipc/error";
import { count } from "../words/quantities";
import { extend, useReviews } from "./reviews";

export function ChecklistsDialog() {
  const table = useReviews(({ open }) => open?.id);
  const [checklists, setChecklists] = useState<Checklist[]>([]);
  const [deleting, setDeleting] = useState<string | null>(null);
  const [error, setError] = useState<string | null>(null);
  useEffect(() => attempt(commands.listChecklists().then(setChecklists)), []);
  const doing = (work: Promise<unknown>) => {
    setError(null);
    work
      .then(commands.listChecklists)
      .then(setChecklists, (thrown: unknown) => setError(toError(thrown).message));
  };
  return (
    <Dialog
      wide
      title="Checklists"
      description="Sets of columns for review tables. To make your own, save a table’s columns."
      onClose={closePanel}
    >
      <ul aria-label="Checklists">
        {checklists.map(({ name, columns, is_own: isOwn }) => (
          <li key={name} className="checklist-row">
            <strong className="truncate">{name}</strong>
            <span className="hint">{count(columns.length, "column")}</span>
            {table && (
              <IconButton
                icon={Plus}
                label={`Add the columns of ${name} to this table`}
                onClick={() =>
                  doing(extend(table, commands.addColumns(table, columns)).then(closePanel))
                }
              />
            )}
            <IconButton
              icon={Download}
              label={`Save ${name} as a file`}
              onClick={() => doing(commands.exportChecklist(name))}
            />
            <IconButton
              icon={Trash2}
              label={`Delete ${name}`}
              disabled={!isOwn}
              onClick={() => setDeleting(name)}
            />
          </li>
        ))}
      </ul>
      {error && <Note tone="error">{error}</Note>}
      <div className="dialog-actions review-dialog-actions">
        <Button icon={FolderOpen} onClick={() => doing(commands.importChecklist())}>
          Add from a file…
        </Button>
        <Button look="primary" onClick={closePanel}>
          Done
        </Button>
      </div>
      {deleting !== null && (
        <Confirm
          title="Delete this checklist?"
          description={`“${deleting}” is deleted. The tables that were made from it stay.`}
          action="Delete"
          onConfirm={() => doing(commands.deleteChecklist(deleting))}
          onClose={() => setDeleting(null)}
        />
      )}
    </Dialog>
  );
}
