import type { ReactNode } from "react";
import { Pane } from "../app/Pane";
import { openChat } from "../chat/chats";
import { useDesks } from "../chat/desks";
import { attempt } from "../controls/alerts";
import { NoteList } from "./NoteList";

/** The notes of a chat that is about no collection. */
export function ChatNotesPane({
  chat,
  note,
  leading,
}: {
  chat: string;
  note?: number;
  leading: ReactNode;
}) {
  const title = useDesks(({ entries }) => entries.find(({ id }) => id === chat)?.title);
  return (
    <Pane
      title={title ? `Notes: ${title}` : "Notes"}
      leading={leading}
      onBack={() => attempt(openChat(chat))}
    >
      <NoteList matter={{ kind: "chat", id: chat }} sought={note} />
    </Pane>
  );
}
