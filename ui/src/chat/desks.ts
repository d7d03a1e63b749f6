import { create } from "zustand";
import { boundFor, isPending, useQueue } from "../documents/queue";
import type { Chat, ChatEntry, Import } from "../ipc/bindings";
import { useModels } from "../models/models";
import type { LiveReply } from "../reply/live";

/**
 * A chat as it lies open in the window. A desk exists before its chat is stored, and work begun
 * on it lands there whichever desk the user is looking at.
 */
export interface Desk {
  key: number;
  /** `null` until the first document or question. */
  chat: Chat | null;
  thinking: boolean;
  draft: string;
  /** The text in “Check a draft”. Unlike the composer's, it is not stored. */
  toCheck: string;
  /** The message that a search led to. */
  sought: number | null;
  /** The queue's files that are bound for this chat or its collection. */
  arrivals: Import[];
  reply: LiveReply | null;
  /** What the last reply's job wanted the user to know. */
  notices: string[];
  /** Why the last question was not taken. */
  error: string | null;
}

export interface Desks {
  entries: ChatEntry[];
  desks: Desk[];
  current: number;
  /** Counts the times that a desk was shown, so that the composer can take the focus each time. */
  visit: number;
}

let lastKey = 0;

export const newDesk = (chat: Chat | null): Desk => ({
  key: ++lastKey,
  chat,
  thinking: chat?.thinking ?? false,
  draft: chat?.draft ?? "",
  toCheck: "",
  sought: null,
  arrivals: boundFor(chat, useQueue.getState().files),
  reply: null,
  notices: [],
  error: null,
});

export const useDesks = create<Desks>(() => {
  const desk = newDesk(null);
  return { entries: [], desks: [desk], current: desk.key, visit: 0 };
});

export const currentDesk = ({ desks, current }: Desks) => desks.find(({ key }) => key === current);

/** `undefined` once the desk's chat has been deleted. */
export const getDesk = (key: number) => useDesks.getState().desks.find((desk) => desk.key === key);

export function changeDesk(key: number, change: (desk: Desk) => Partial<Desk>) {
  useDesks.setState(({ desks }) => ({
    desks: desks.map((desk) => (desk.key === key ? { ...desk, ...change(desk) } : desk)),
  }));
}

export function showDesk(desk: Desk) {
  useDesks.setState(({ desks, visit }) => ({
    visit: visit + 1,
    desks: desks.includes(desk) ? desks : [...desks, desk],
    current: desk.key,
  }));
}

export const isImporting = (desk: Desk) => desk.arrivals.some(isPending);

/** A question waits for a chat's first document. After that, chat goes on beside the queue. */
export const mustWait = (desk: Desk) => isImporting(desk) && desk.chat?.documents.length === 0;

/** Whether a turn that needs no model can start now. */
export const isFree = (desk: Desk) => !desk.reply && !mustWait(desk);

/** Whether any turn can start now. */
export const isReady = (desk: Desk, list = useModels.getState().list) =>
  Boolean(desk.chat?.setup.server ?? list?.active) && isFree(desk);
