import { useState, type SubmitEvent } from "react";
import { Button } from "../controls/Button";
import { Choice } from "../controls/Choice";
import { Dialog } from "../controls/Dialog";
import { Field } from "../controls/Field";
import { Note } from "../controls/Note";
import type { Cell, CellEdit, Column } from "../ipc/bindings";
import { toError } from "../ipc/error";

interface Props {
  file: string;
  column: Column;
  cell: Cell;
  save: (edit: CellEdit) => Promise<unknown>;
  onClose: () => void;
}

/** Takes a person's value, and their comment. Only what they changed is saved. */
export function CellDialog({ file, column, cell, save, onClose }: Props) {
  const [before] = useState(cell.state === "answered" ? cell.text : "");
  const [text, setText] = useState(before);
  const [comment, setComment] = useState(cell.comment);
  const [error, setError] = useState<string | null>(null);
  const options = column.type === "yes_no" ? ["Yes", "No"] : column.options;

  const finish = (correction: string | null | undefined) => {
    const saveAll = async () => {
      if (correction !== undefined) await save({ kind: "correct", text: correction });
      if (comment !== cell.comment) await save({ kind: "comment", text: comment });
    };
    saveAll().then(onClose, (thrown: unknown) => setError(toError(thrown).message));
  };
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    finish(text === before ? undefined : text.trim() || null);
  };
  return (
    <Dialog title={column.title || column.question} description={file} onClose={onClose}>
      <form className="dialog-form" onSubmit={submit}>
        {options.length > 0 ? (
          <Choice
            label="Answer"
            value={text}
            among={options}
            inWords={(option) => option || "Choose…"}
            onChange={setText}
          />
        ) : (
          <Field label="Answer" focused dir="auto" value={text} onChange={setText} />
        )}
        <Field label="Comment" dir="auto" value={comment} onChange={setComment} />
        {error && <Note tone="error">{error}</Note>}
        <div className="dialog-actions review-dialog-actions">
          <Button look="quiet" onClick={() => finish(null)}>
            The document doesn’t say
          </Button>
          <Button type="submit" look="primary">
            Save
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
