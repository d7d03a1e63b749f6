import { useCallback, useState, type SubmitEvent } from "react";
import { Button } from "../controls/Button";
import { Choice } from "../controls/Choice";
import { Dialog } from "../controls/Dialog";
import { Field } from "../controls/Field";
import { Note } from "../controls/Note";
import { useLoaded } from "../controls/useLoaded";
import { commands, type Column, type Kind } from "../ipc/bindings";
import { toError } from "../ipc/error";
import { KINDS } from "./kinds";

interface Props {
  /** With none, it is a new one. */
  column?: Column;
  /** If it fails, the dialog stays and says why. */
  save: (column: Column) => Promise<unknown>;
  onClose: () => void;
}

export function ColumnDialog({ column, save, onClose }: Props) {
  const [question, setQuestion] = useState(column?.question ?? "");
  const [title, setTitle] = useState(column?.title ?? "");
  // These follow the question until the user sets them.
  const [type, setType] = useState(column?.type ?? null);
  const [options, setOptions] = useState(column?.options.join("; ") ?? null);
  const [error, setError] = useState<string | null>(null);
  const suggest = useCallback(() => commands.suggestColumn(question), [question]);
  const { value: suggested } = useLoaded(suggest, 150);

  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const edited = (usual: Column): Column => ({
      title,
      question,
      type: type ?? usual.type,
      options: options?.split(";") ?? usual.options,
    });
    suggest()
      .then((usual) => save(edited(usual)))
      .then(onClose, (thrown: unknown) => setError(toError(thrown).message));
  };
  const shown = type ?? suggested?.type ?? "text";
  return (
    <Dialog
      title={column ? "Edit the column" : "Add a column"}
      description={
        column
          ? "With another question or type, it is answered again. What a person decided stays."
          : "Its question is put to each document."
      }
      onClose={onClose}
    >
      <form className="dialog-form" onSubmit={submit}>
        <Field label="Question" focused value={question} onChange={setQuestion} />
        <Field label="Short heading" placeholder="Optional" value={title} onChange={setTitle} />
        <Choice
          label="Type of answer"
          value={shown}
          among={Object.keys(KINDS) as Kind[]}
          inWords={(kind) => KINDS[kind].name}
          onChange={setType}
        />
        {shown === "choice" && (
          <Field
            label="Options, with semicolons between them"
            value={options ?? suggested?.options.join("; ") ?? ""}
            onChange={setOptions}
          />
        )}
        {error && <Note tone="error">{error}</Note>}
        <div className="dialog-actions">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" look="primary" disabled={!question.trim()}>
            {column ? "Save" : "Add"}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
