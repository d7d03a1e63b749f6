import { Ellipsis, Pencil, Trash2 } from "lucide-react";
import { useState, type SubmitEvent } from "react";
import { deleteChat, openChat, renameChat } from "../chat/chats";
import { currentDesk, useDesks } from "../chat/desks";
import { attempt } from "../controls/alerts";
import { Button, IconButton } from "../controls/Button";
import { Confirm, Dialog } from "../controls/Dialog";
import { Field } from "../controls/Field";
import { Busy } from "../controls/JobProgress";
import { Menu } from "../controls/Menu";
import type { ChatEntry } from "../ipc/types";
import { useReviews } from "../review/reviews";
import { closeViewer } from "../viewer/place";

export function ChatRow({ entry, onGo }: { entry: ChatEntry; onGo: () => void }) {
  const { id, title } = entry;
  const reviewing = useReviews(({ open }) => open !== null);
  const current = useDesks((desks) => currentDesk(desks)?.chat?.id === id) && !reviewing;
  const replying = useDesks(({ desks }) =>
    desks.some(({ chat, reply }) => chat?.id === id && reply),
  );
  const [dialog, setDialog] = useState<"rename" | "delete" | null>(null);
  const open = () => {
    attempt(openChat(id));
    if (!current) closeViewer();
    onGo();
  };
  return (
    <li className="row">
      <button
        type="button"
        className="row-main"
        title={title}
        aria-current={current}
        onClick={open}
      >
        <span className="truncate">{title}</span>
        {replying && !current && <Busy />}
      </button>
      <Menu
        items={[
          { label: "Rename", icon: Pencil, onSelect: () => setDialog("rename") },
          { label: "Delete", icon: Trash2, danger: true, onSelect: () => setDialog("delete") },
        ]}
      >
        <IconButton className="row-more" icon={Ellipsis} label={`Options for the chat ${title}`} />
      </Menu>
      {dialog === "rename" && <Rename entry={entry} onClose={() => setDialog(null)} />}
      {dialog === "delete" && (
        <Confirm
          title="Delete this chat?"
          description={`“${title}” is deleted for good. Its documents stay in Carrel.`}
          action="Delete"
          onConfirm={() => attempt(deleteChat(id))}
          onClose={() => setDialog(null)}
        />
      )}
    </li>
  );
}

function Rename({ entry, onClose }: { entry: ChatEntry; onClose: () => void }) {
  const [title, setTitle] = useState(entry.title);
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    attempt(renameChat(entry.id, title.trim()));
    onClose();
  };
  return (
    <Dialog
      title="Rename this chat"
      description="Search finds a chat by its title."
      onClose={onClose}
    >
      <form className="dialog-form" onSubmit={submit}>
        <Field label="Title" value={title} onChange={setTitle} />
        <div className="dialog-actions">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" look="primary" disabled={!title.trim()}>
            Rename
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
