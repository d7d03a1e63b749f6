import { Plus } from "lucide-react";
import { showPanel } from "../app/panels";
import { showScreen } from "../app/screens";
import { tell } from "../controls/alerts";
import { Button, IconButton } from "../controls/Button";
import { AddMenu } from "../documents/AddMenu";
import { useCollections, useLibrary } from "../documents/library";
import { commands } from "../ipc/bindings";
import { CollectionRow } from "./CollectionRow";
import { DocumentRow } from "./DocumentRow";
import { Group } from "./Group";

/** The rest are in the library's own screen. */
const LATEST = 8;

export function LibraryList({ onGo }: { onGo: () => void }) {
  const collections = useCollections();
  const library = useLibrary();
  const showAll = () => {
    showScreen({ kind: "library" });
    onGo();
  };
  return (
    <div className="sidebar-list sidebar-documents">
      <Group
        heading="Collections"
        action={
          <IconButton icon={Plus} label="New collection" onClick={() => showPanel("collection")} />
        }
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
        {library.slice(0, LATEST).map((document) => (
          <DocumentRow key={document.id} document={document} onGo={onGo} />
        ))}
      </Group>
      {library.length > 0 && (
        <Button look="quiet" className="sidebar-more" onClick={showAll}>
          All documents
        </Button>
      )}
    </div>
  );
}
