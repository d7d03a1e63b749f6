import { Library, X } from "lucide-react";
import { useState } from "react";
import { detach, scopeTo } from "../chat/chats";
import type { Desk } from "../chat/desks";
import { attempt } from "../controls/alerts";
import { Button, IconButton } from "../controls/Button";
import { Dialog } from "../controls/Dialog";
import { commands, type Collection } from "../ipc/bindings";
import { count } from "../words/quantities";
import { NewCollection } from "./CollectionName";
import { changeLibrary } from "./library";
import { Shelf } from "./Shelf";

/** The documents of a chat that has too many for chips. */
export function ChatDocuments({ desk, onClose }: { desk: Desk; onClose: () => void }) {
  const documents = desk.chat?.documents ?? [];
  const [naming, setNaming] = useState(false);
  const collect = async ({ id }: Collection) => {
    await changeLibrary(commands.addToCollection(id, documents));
    await scopeTo(desk.key, id);
  };
  if (naming) {
    return <NewCollection onMade={(made) => attempt(collect(made))} onClose={onClose} />;
  }
  return (
    <Dialog
      wide
      title="Documents in this chat"
      description={count(documents.length, "document")}
      onClose={onClose}
    >
      <Shelf
        label="This chat’s documents"
        documents={documents}
        empty="None has been added yet."
        onOpen={onClose}
        action={({ id, file }) => (
          <IconButton
            icon={X}
            label={`Take ${file} out of this chat`}
            onClick={() => attempt(detach(desk.key, id))}
          />
        )}
      />
      <div className="dialog-actions">
        <Button icon={Library} onClick={() => setNaming(true)}>
          Keep as a collection
        </Button>
        <Button look="primary" onClick={onClose}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}
