import { FilePlus, Files, FolderPlus, FolderSync, Plus, X } from "lucide-react";
import { useMemo, useState } from "react";
import { attempt, tell } from "../controls/alerts";
import { Button, IconButton } from "../controls/Button";
import { Dialog } from "../controls/Dialog";
import { Menu } from "../controls/Menu";
import { Note } from "../controls/Note";
import { changeLibrary, membersOf, useLibrary } from "../documents/library";
import { Shelf } from "../documents/Shelf";
import { commands, type Collection } from "../ipc/bindings";
import { DocumentList } from "./DocumentList";

const change = (work: Promise<unknown>) => attempt(changeLibrary(work));

export function MatterDocuments({ collection }: { collection: Collection }) {
  const { id, name, folder } = collection;
  const library = useLibrary();
  const members = useMemo(() => membersOf(collection, library), [collection, library]);
  const [choosing, setChoosing] = useState(false);
  const pick = (folder: boolean) => () => attempt(commands.pickFiles(folder));
  const watch = () => change(commands.watchPickedFolder(id).then(tell));
  const sources = [
    { label: "Choose files…", icon: FilePlus, onSelect: pick(false) },
    { label: "Choose a folder…", icon: FolderPlus, onSelect: pick(true) },
    { label: "From your documents…", icon: Files, onSelect: () => setChoosing(true) },
    ...(folder ? [] : [{ label: "Watch a folder…", icon: FolderSync, onSelect: watch }]),
  ];
  return (
    <>
      {folder && (
        <Note tone={folder.missing ? "warning" : "info"}>
          {folder.missing
            ? `The folder “${folder.name}” can’t be found. Its documents stay here meanwhile.`
            : `Follows the folder “${folder.name}”: new and changed files come in, and deleted ones leave.`}{" "}
          <button
            type="button"
            className="text-button"
            onClick={() => change(commands.stopWatching(id))}
          >
            Stop watching
          </button>
        </Note>
      )}
      <DocumentList
        documents={members}
        empty="Nothing here yet. Drop files here, or let it watch a folder."
        tools={
          <Menu items={sources}>
            <Button icon={Plus} aria-label={`Add to ${name}`}>
              Add
            </Button>
          </Menu>
        }
        itemsFor={(document) => [
          {
            label: `Take out of ${name}`,
            icon: X,
            onSelect: () => change(commands.removeFromCollection(id, document.id)),
          },
        ]}
      />
      {choosing && <Chooser collection={collection} onClose={() => setChoosing(false)} />}
    </>
  );
}

/** The stored documents that are not in the collection. */
function Chooser({
  collection: { id, name, documents },
  onClose,
}: {
  collection: Collection;
  onClose: () => void;
}) {
  const members = new Set(documents);
  const library = useLibrary();
  return (
    <Dialog
      wide
      title={`Add to ${name}`}
      description="A document can be in several collections."
      onClose={onClose}
    >
      <Shelf
        label="Your other documents"
        documents={library.filter((document) => !members.has(document.id))}
        empty="You have no other documents."
        onOpen={onClose}
        action={(document) => (
          <IconButton
            icon={Plus}
            label={`Add ${document.file} to ${name}`}
            onClick={() => change(commands.addToCollection(id, [document]))}
          />
        )}
      />
      <div className="dialog-actions">
        <Button look="primary" onClick={onClose}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}
