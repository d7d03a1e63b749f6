import { CalendarDays, Ellipsis, Pencil, SquarePen, Table2, Trash2 } from "lucide-react";
import { useState } from "react";
import { newChat, scopeTo } from "../chat/chats";
import { useDesks } from "../chat/desks";
import { makeTimeline } from "../chat/turns";
import { attempt } from "../controls/alerts";
import { IconButton } from "../controls/Button";
import { Confirm } from "../controls/Dialog";
import { Menu, type MenuItem } from "../controls/Menu";
import { RenameCollection } from "../documents/CollectionName";
import { changeLibrary } from "../documents/library";
import { commands, type Collection } from "../ipc/bindings";
import { NewReviewDialog } from "../review/NewReview";
import { closeViewer } from "../viewer/place";

/** Gives the key of its desk. */
export async function startChatAbout(collection: string): Promise<number> {
  newChat(collection);
  closeViewer();
  const key = useDesks.getState().current;
  await scopeTo(key, collection);
  return key;
}

interface Props {
  collection: Collection;
  /** What the place that it stands in can do with it. */
  first?: MenuItem[];
  className?: string;
  /** Hears that the user went somewhere. */
  onGo?: () => void;
}

export function CollectionMenu({ collection, first = [], className, onGo }: Props) {
  const { id, name } = collection;
  const [dialog, setDialog] = useState<"table" | "rename" | "delete" | null>(null);
  const close = () => setDialog(null);
  const inNewChat = (then?: (key: number) => unknown) => () => {
    attempt(startChatAbout(id).then(then));
    onGo?.();
  };
  const items: MenuItem[] = [
    ...first,
    { label: "Start a chat about it", icon: SquarePen, onSelect: inNewChat() },
    { label: "Make a review table", icon: Table2, onSelect: () => setDialog("table") },
    { label: "Make a timeline", icon: CalendarDays, onSelect: inNewChat(makeTimeline) },
    { label: "Rename", icon: Pencil, onSelect: () => setDialog("rename") },
    { label: "Delete", icon: Trash2, danger: true, onSelect: () => setDialog("delete") },
  ];
  return (
    <>
      <Menu items={items}>
        <IconButton
          className={className}
          icon={Ellipsis}
          label={`Options for the collection ${name}`}
        />
      </Menu>
      {dialog === "table" && <NewReviewDialog collection={id} onClose={close} />}
      {dialog === "rename" && <RenameCollection collection={collection} onClose={close} />}
      {dialog === "delete" && (
        <Confirm
          title="Delete this collection?"
          description={`“${name}” and its notes are deleted for good. Its documents stay in Carrel, and its chats keep them.`}
          action="Delete"
          onConfirm={() => attempt(changeLibrary(commands.deleteCollection(id)))}
          onClose={close}
        />
      )}
    </>
  );
}
