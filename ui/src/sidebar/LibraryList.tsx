import { Plus } from "lucide-react";
import { useState } from "react";
import { tell } from "../controls/alerts";
import { Button, IconButton } from "../controls/Button";
import { AddMenu } from "../documents/AddMenu";
import { CollectionDialog } from "../documents/CollectionDialog";
import { NewCollection } from "../documents/CollectionName";
import { useCollection, useCollections, useLibrary } from "../documents/library";
import { commands } from "../ipc/bindings";
import { CollectionRow } from "./CollectionRow";
import { DocumentRow } from "./DocumentRow";
import { Group } from "./Group";

/** How many more documents each press of "Show more" lists. */
const STEP = 50;

export function LibraryList({ onGo }: { onGo: () => void }) {
  const collections = useCollections();
  const library = useLibrary();
  const [listed, setListed] = useState(STEP);
  const [naming, setNaming] = useState(false);
  const [madeId, setMadeId] = useState<string | null>(null);
  const made = useCollection(madeId);
  return (
    <div className="sidebar-list sidebar-documents">
      <Group
        heading="Collections"
        action={<IconButton icon={Plus} label="New collection" onClick={() => setNaming(true)} />}
      >
        {collections.map((collection) => (
          <CollectionRow key={collection.id} collection={collection} onGo={onGo} />
        ))}
      </Group>
      <Group
        heading="Documents"
        action={
          <AddMenu pick={(folder) => commands.queuePicked(folder, null).then(tell)}>
            <IconButton icon={Plus} label="Add documents without a chat" />
          </AddMenu>
        }
      >
        {library.slice(0, listed).map((document) => (
          <DocumentRow key={document.id} document={document} onGo={onGo} />
        ))}
      </Group>
      {library.length > listed && (
        <Button look="quiet" className="sidebar-more" onClick={() => setListed(listed + STEP)}>
          Show more
        </Button>
      )}
      {naming && (
        <NewCollection onMade={({ id }) => setMadeId(id)} onClose={() => setNaming(false)} />
      )}
      {made && !naming && <CollectionDialog collection={made} onClose={() => setMadeId(null)} />}
    </div>
  );
}
