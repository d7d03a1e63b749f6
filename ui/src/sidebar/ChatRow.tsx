import { Ellipsis, Pencil, Pin, PinOff, Trash2 } from "lucide-react";
import { useState } from "react";
import { useChatIsHidden } from "../app/screens";
import { deleteChat, openChat, pinChat, renameChat } from "../chat/chats";
import { currentDesk, useDesks } from "../chat/desks";
import { exportItems } from "../chat/exports";
import { attempt } from "../controls/alerts";
import { IconButton } from "../controls/Button";
import { Busy } from "../controls/JobProgress";
import { Menu } from "../controls/Menu";
import { PromptDialog } from "../controls/PromptDialog";
import type { ChatEntry } from "../ipc/bindings";
import { closeViewer } from "../viewer/place";

export function ChatRow({ entry, onGo }: { entry: ChatEntry; onGo: () => void }) {
  const { id, title, pinned } = entry;
  const isHidden = useChatIsHidden();
  const current = useDesks((desks) => currentDesk(desks)?.chat?.id === id) && !isHidden;
  const replying = useDesks(({ desks }) =>
    desks.some(({ chat, reply }) => chat?.id === id && reply),
  );
  const [renaming, setRenaming] = useState(false);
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
          { label: "Rename", icon: Pencil, onSelect: () => setRenaming(true) },
          {
            label: pinned ? "Unpin" : "Pin",
            icon: pinned ? PinOff : Pin,
            onSelect: () => attempt(pinChat(id, !pinned)),
          },
          ...exportItems(id),
          {
            label: "Delete",
            icon: Trash2,
            danger: true,
            onSelect: () => attempt(deleteChat(entry)),
          },
        ]}
      >
        <IconButton className="row-more" icon={Ellipsis} label={`Options for the chat ${title}`} />
      </Menu>
      {renaming && (
        <PromptDialog
          title="Rename this chat"
          description="Its messages stay as they are."
          label="Title"
          action="Rename"
          initial={title}
          save={(name) => renameChat(id, name)}
          onClose={() => setRenaming(false)}
        />
      )}
    </li>
  );
}
