import { Download, Plus } from "lucide-react";
import { useCallback, useState } from "react";
import { Button } from "../controls/Button";
import { Filter } from "../controls/Filter";
import { Menu } from "../controls/Menu";
import { Note } from "../controls/Note";
import { useLoaded } from "../controls/useLoaded";
import { commands, type Matter } from "../ipc/bindings";
import { memoItems } from "./memos";
import { NoteCard } from "./NoteCard";
import { NoteDialog } from "./NoteDialog";
import { useNotes } from "./notes";
import "./notes.css";

/** A matter's notes, in the order that its memo has. `sought` is scrolled to. */
export function NoteList({ matter: { kind, id }, sought }: { matter: Matter; sought?: number }) {
  const matter: Matter = { kind, id };
  const version = useNotes((notes) => notes.version);
  const [filter, setFilter] = useState("");
  const [writing, setWriting] = useState(false);
  const query = filter.trim();
  const { value, error } = useLoaded(
    useCallback(async () => {
      const notes = query
        ? commands.searchNotes(query, { kind, id })
        : commands.listNotes({ kind, id });
      return { version, notes: await notes };
    }, [kind, id, query, version]),
  );
  const notes = value?.notes;
  return (
    <>
      <div className="pane-tools">
        <Filter label="Find in these notes" value={filter} onChange={setFilter} />
        <Button icon={Plus} onClick={() => setWriting(true)}>
          New note
        </Button>
        <Menu items={memoItems({ kind: "notes", matter })}>
          <Button icon={Download} disabled={!query && !notes?.length}>
            Memo
          </Button>
        </Menu>
      </div>
      {error && <Note tone="error">{error}</Note>}
      <div className="pane-body">
        {notes?.length === 0 && (
          <p className="pane-empty" role="status">
            {query
              ? "No note has those words."
              : "Keep a reply, a sentence, a cell or a change, or highlight a passage. They gather here with their sources, and make a memo."}
          </p>
        )}
        <ol className="notes" aria-label="Notes">
          {notes?.map((note, place) => (
            <NoteCard
              key={note.id}
              note={note}
              isSought={note.id === sought}
              order={query ? null : { place, count: notes.length }}
            />
          ))}
        </ol>
      </div>
      {writing && <NoteDialog matter={matter} onClose={() => setWriting(false)} />}
    </>
  );
}
