import { FilePlus, Files, FolderPlus, FolderSync, Plus, X } from "lucide-react";
import { useState } from "react";
import { attempt, tell } from "../controls/alerts";
import { Button, IconButton } from "../controls/Button";
import { Dialog } from "../controls/Dialog";
import { Menu } from "../controls/Menu";
import { Note } from "../controls/Note";
import { commands, type Collection } from "../ipc/bindings";
import { count } from "../words/quantities";
import { changeLibrary, membersOf, useLibrary } from "./library";
import { Shelf } from "./Shelf";

interface Props {
  collection: Collection;
  onClose: () => void;
}

const change = (work: Promise<unknown>) => attempt(changeLibrary(work));

export function CollectionDialog({ collection, onClose }: Props) {
  const { id, name, folder } = collection;
  const members = membersOf(collection, useLibrary());
  const [choosing, setChoosing] = useState(false);
  if (choosing) return <Chooser collection={collection} onClose={() => setChoosing(false)} />;

  const pick = (folder: boolean) => () => attempt(commands.queuePicked(folder, id).then(tell));
  const sources = [
    { label: "Choose files…", icon: FilePlus, onSelect: pick(false) },
    { label: "Choose a folder…", icon: FolderPlus, onSelect: pick(true) },
    { label: "From your documents…", icon: Files, onSelect: () => setChoosing(true) },
  ];
  return (
    <Dialog wide title={name} description={count(members.length, "document")} onClose={onClose}>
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
      <Shelf
        label={`Documents in ${name}`}
        documents={members}
        empty="Nothing here yet. Add documents, or let it watch a folder."
        onOpen={onClose}
        action={(document) => (
          <IconButton
            icon={X}
            label={`Take ${document.file} out of ${name}`}
            onClick={() => change(commands.removeFromCollection(id, document.id))}
          />
        )}
      />
      <div className="dialog-actions shelf-actions">
        <Menu items={sources}>
          <Button icon={Plus} aria-label={`Add to ${name}`}>
            Add
          </Button>
        </Menu>
        {!folder && (
          <Button
            icon={FolderSync}
            onClick={() => change(commands.watchPickedFolder(id).then(tell))}
          >
            Watch a folder…
          </Button>
        )}
        <Button look="primary" onClick={onClose}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}

/** The stored documents that are not in the collection. */
function Chooser({ collection: { id, name, documents }, onClose }: Props) {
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
          Back
        </Button>
      </div>
    </Dialog>
  );
}
