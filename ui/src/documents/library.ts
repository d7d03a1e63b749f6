import { create } from "zustand";
import { readChat, refreshChats } from "../chat/chats";
import { changeDesk, useDesks } from "../chat/desks";
import * as ipc from "../ipc/commands";
import type { Document } from "../ipc/types";
import { closeViewer, useViewer } from "../viewer/place";

/** Every document in the vault. */
export const useLibrary = create<Document[]>(() => []);

export async function refreshLibrary() {
  useLibrary.setState(await ipc.listDocuments(), true);
}

export async function removeDocument(id: string) {
  await ipc.removeDocument(id);
  if (useViewer.getState().place?.document === id) closeViewer();
  await Promise.all([refreshLibrary(), refreshChats()]);
  for (const { key, chat: stale } of useDesks.getState().desks) {
    if (!stale?.documents.some((document) => document.id === id)) continue;
    const chat = await readChat(key);
    changeDesk(key, () => ({ chat }));
  }
}
