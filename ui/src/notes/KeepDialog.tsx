import { useState } from "react";
import { Choice } from "../controls/Choice";
import { Area, Field } from "../controls/Field";
import { FormDialog } from "../controls/FormDialog";
import { changeLibrary, useCollections } from "../documents/library";
import { commands, type Clipping, type Matter } from "../ipc/bindings";
import { keepIn, useNotes } from "./notes";
import "./notes.css";

const NEW = "";

/** Asks for a highlight's comment, and for a collection where the user is in none. */
export function KeepDialog() {
  const keeping = useNotes((notes) => notes.keeping);
  return keeping && <Asking {...keeping} />;
}

function Asking({ clipping, matter }: { clipping: Clipping; matter: Matter | null }) {
  const collections = useCollections();
  const [chosen, choose] = useState(collections[0]?.id ?? NEW);
  const [name, setName] = useState("");
  const [comment, setComment] = useState("");
  const needsName = !matter && chosen === NEW;
  const save = async () => {
    const id = needsName ? (await changeLibrary(commands.createCollection(name))).id : chosen;
    choose(id);
    await keepIn(matter ?? { kind: "collection", id }, clipping, comment);
  };
  return (
    <FormDialog
      title={clipping.kind === "passage" ? "Highlight" : "Keep as a note"}
      description={
        matter
          ? "It stays marked on its page, and joins your notes."
          : "Notes are kept with a collection."
      }
      action="Keep"
      disabled={needsName && !name.trim()}
      save={save}
      onClose={() => useNotes.setState({ keeping: null })}
    >
      {clipping.kind === "passage" && (
        <p className="note-quote note-quote-short" dir="auto">
          {clipping.quote}
        </p>
      )}
      {!matter && collections.length > 0 && (
        <Choice
          label="Collection"
          value={chosen}
          among={[...collections.map(({ id }) => id), NEW]}
          inWords={(one) => collections.find(({ id }) => id === one)?.name ?? "A new one"}
          onChange={choose}
        />
      )}
      {needsName && <Field label="Name of the new collection" value={name} onChange={setName} />}
      <Area label="Comment" rows={3} placeholder="Optional" value={comment} onChange={setComment} />
    </FormDialog>
  );
}
