import { useState } from "react";
import { Area, Field } from "../controls/Field";
import { FormDialog } from "../controls/FormDialog";
import { commands, type Matter, type Note } from "../ipc/bindings";
import { changeNotes } from "./notes";

interface Props {
  matter: Matter;
  /** With none, it writes a new one. */
  note?: Note;
  onClose: () => void;
}

export function NoteDialog({ matter, note, onClose }: Props) {
  const [title, setTitle] = useState(note?.title ?? "");
  const [text, setText] = useState(note?.body.text ?? "");
  const [comment, setComment] = useState(note?.comment ?? "");
  const edit = { title, text, comment };
  return (
    <FormDialog
      wide
      title={note ? "Edit this note" : "New note"}
      description="Each statement that you write or change is checked against the documents. Your comment is not."
      action="Save"
      save={() =>
        changeNotes(note ? commands.editNote(note.id, edit) : commands.addNote(matter, edit))
      }
      onClose={onClose}
    >
      <Field label="Title" dir="auto" value={title} onChange={setTitle} />
      <Area label="Statements" rows={7} value={text} onChange={setText} />
      <Area label="Comment" rows={3} value={comment} onChange={setComment} />
    </FormDialog>
  );
}
