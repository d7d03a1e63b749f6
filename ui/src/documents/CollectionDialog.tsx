import { FilePlus, Files, FolderPlus, FolderSync, Plus, X } from "lucide-react";
import { useState } from "react";
import { attempt } from "../controls/alerts";
import { Button, IconButton } from "../controls/Button";
import { Dialog } from "../controls/Dialog";
import { Menu } from "../controls/Menu";
import { Note } from "../controls/Note";
import * as ipc from "../ipc/library";
import type { Collection } from "../ipc/types";
import { count } from "../words/quantities";
import { changeLibrary, useLibrary } from "./library";
import { Shelf } from "./Shelf";

interface Props {
  collection: Collection;
  onClose: () => void;
}

const change = (work: Promise<unknown>) => attempt(changeLibrary(work));

export function CollectionDialog({ collection, onClose }: Props) {
  const { id, name, folder } = collection;
  const members = new Set(collection.documents);
  const library = useLibrary();
  const [choosing, setChoosing] = useState(false);
  if (choosing) return <Chooser collection={collection} onClose={() => setChoosing(false)} />;

  const pick = (folder: boolean) => () => attempt(ipc.queuePicked(folder, id));
  const sources = [
    { label: "Choose files…", icon: FilePlus, onSelect: pick(false) },
    { label: "Choose a folder…", icon: FolderPlus, onSelect: pick(true) },
    { label: "From your documents…", icon: Files, onSelect: () => setChoosing(true) },
  ];
  return (
    <Dialog wide title={name} description={count(members.size, "document")} onClose={onClose}>
      {folder && (
        <Note tone={folder.missing ? "warning" : "info"}>
          {folder.missing
            ? `The folder “${folder.name}” can’t be found. Its documents stay here meanwhile.`
            : `Follows the folder “${folder.name}”: new and changed files come in, and deleted ones leave.`}{" "}
          <button
            type="button"
            className="text-button"
            onClick={() => change(ipc.stopWatching(id))}
          >
            Stop watching
          </button>
        </Note>
      )}
      <Shelf
        label={`Documents in ${name}`}
        documents={library.filter((document) => members.has(document.id))}
        empty="Nothing here yet. Add documents, or let it watch a folder."
        onOpen={onClose}
        action={(document) => (
          <IconButton
            icon={X}
            label={`Take ${document.file} out of ${name}`}
            onClick={() => change(ipc.removeFromCollection(id, document.id))}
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
          <Button icon={FolderSync} onClick={() => change(ipc.watchPickedFolder(id))}>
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
            onClick={() => change(ipc.addToCollection(id, [document.id]))}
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
