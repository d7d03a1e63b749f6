import { Ellipsis, FolderSync, Library, List, Pencil, Plus, Table2, Trash2 } from "lucide-react";
import { useState } from "react";
import { newChat, scopeTo } from "../chat/chats";
import { currentDesk, useDesks } from "../chat/desks";
import { attempt } from "../controls/alerts";
import { IconButton } from "../controls/Button";
import { Confirm } from "../controls/Dialog";
import { Menu, type MenuItem } from "../controls/Menu";
import { CollectionDialog } from "../documents/CollectionDialog";
import { RenameCollection } from "../documents/CollectionName";
import { changeLibrary } from "../documents/library";
import { commands, type Collection } from "../ipc/bindings";
import { NewReviewDialog } from "../review/NewReview";
import { useReviews } from "../review/reviews";
import { closeViewer } from "../viewer/place";

export function CollectionRow({ collection, onGo }: { collection: Collection; onGo: () => void }) {
  const { id, name, documents, folder } = collection;
  const inUse = useDesks((desks) => currentDesk(desks)?.chat?.collection === id);
  const atATable = useReviews(({ open }) => open !== null);
  const [dialog, setDialog] = useState<"contents" | "table" | "rename" | "delete" | null>(null);
  const close = () => setDialog(null);

  const scope = () => {
    attempt(scopeTo(useDesks.getState().current, id));
    onGo();
  };
  const start = () => {
    newChat(id);
    closeViewer();
    scope();
  };
  const items: MenuItem[] = [
    { label: "Show its documents", icon: List, onSelect: () => setDialog("contents") },
    ...(inUse || atATable ? [] : [{ label: "Use in this chat", icon: Plus, onSelect: scope }]),
    { label: "Make a review table", icon: Table2, onSelect: () => setDialog("table") },
    { label: "Rename", icon: Pencil, onSelect: () => setDialog("rename") },
    { label: "Delete", icon: Trash2, danger: true, onSelect: () => setDialog("delete") },
  ];

  return (
    <li className="row">
      <button type="button" className="row-main" title={`New chat about ${name}`} onClick={start}>
        {folder ? <FolderSync aria-hidden /> : <Library aria-hidden />}
        <span className="truncate">{name}</span>
        <span className="row-count">{documents.length}</span>
      </button>
      <Menu items={items}>
        <IconButton
          className="row-more"
          icon={Ellipsis}
          label={`Options for the collection ${name}`}
        />
      </Menu>
      {dialog === "contents" && <CollectionDialog collection={collection} onClose={close} />}
      {dialog === "table" && <NewReviewDialog collection={id} onClose={close} />}
      {dialog === "rename" && <RenameCollection collection={collection} onClose={close} />}
      {dialog === "delete" && (
        <Confirm
          title="Delete this collection?"
          description={`“${name}” is deleted. Its documents stay in Carrel, and its chats keep them.`}
          action="Delete"
          onConfirm={() => attempt(changeLibrary(commands.deleteCollection(id)))}
          onClose={close}
        />
      )}
    </li>
  );
}
