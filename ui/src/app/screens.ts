import { create } from "zustand";
import { currentDesk, useDesks } from "../chat/desks";
import type { Document, Matter } from "../ipc/bindings";
import { useReviews } from "../review/reviews";
import { closeViewer } from "../viewer/place";

export const TABS = ["Documents", "Chats", "Tables", "Notes"] as const;

export type Tab = (typeof TABS)[number];

/** What can take the chat's place, besides a review table. `note` is one that a search led to. */
export type Screen =
  | { kind: "library" }
  | { kind: "collection"; id: string; tab: Tab; note?: number }
  | { kind: "notes"; chat: string; note?: number }
  | {
      kind: "comparison";
      old: Document;
      new: Document;
      matter: Matter | null;
      back: Screen | null;
    };

export const useScreen = create<{ screen: Screen | null }>(() => ({ screen: null }));

useDesks.subscribe((now, before) => {
  if (now.visit !== before.visit) useScreen.setState({ screen: null });
});
useReviews.subscribe(({ open }) => {
  if (open) useScreen.setState({ screen: null });
});

/** With `null`, the chat comes back. */
export function showScreen(screen: Screen | null) {
  useReviews.setState({ open: null });
  useScreen.setState({ screen });
  closeViewer();
}

export const showCollection = (id: string) =>
  showScreen({ kind: "collection", id, tab: "Documents" });

export const showNotes = ({ kind, id }: Matter, note?: number) =>
  showScreen(
    kind === "chat" ? { kind: "notes", chat: id, note } : { kind, id, tab: "Notes", note },
  );

export const showComparison = (old: Document, next: Document) =>
  showScreen({
    kind: "comparison",
    old,
    new: next,
    matter: matterOnScreen(),
    back: useScreen.getState().screen,
  });

export const isChatHidden = () =>
  Boolean(useReviews.getState().open ?? useScreen.getState().screen);

export function useChatIsHidden(): boolean {
  const hasTable = useReviews(({ open }) => open !== null);
  return useScreen(({ screen }) => screen !== null) || hasTable;
}

/** The collection or the chat that the user is working in, if any. */
export function matterOnScreen(): Matter | null {
  const [{ screen }, { open: table }] = [useScreen.getState(), useReviews.getState()];
  const collection = (id: string | null): Matter | null => (id ? { kind: "collection", id } : null);
  if (table) return collection(table.collection);
  switch (screen?.kind) {
    case "library":
      return null;
    case "collection":
      return collection(screen.id);
    case "notes":
      return { kind: "chat", id: screen.chat };
    case "comparison":
      return screen.matter;
    case undefined: {
      const chat = currentDesk(useDesks.getState())?.chat;
      if (!chat) return null;
      const isInUse = chat.documents.length + chat.messages.length > 0;
      return collection(chat.collection) ?? (isInUse ? { kind: "chat", id: chat.id } : null);
    }
  }
}
