import { create } from "zustand";
import { rereadChats } from "../chat/chats";
import * as ipc from "../ipc/commands";
import { listCollections } from "../ipc/library";
import type { Collection, Document } from "../ipc/types";
import { refreshReviews } from "../review/reviews";
import { closeViewer, useViewer } from "../viewer/place";

/** Every document in the vault. */
export const useLibrary = create<Document[]>(() => []);

export const useCollections = create<Collection[]>(() => []);

export const useCollection = (id: string | null | undefined) =>
  useCollections((collections) => collections.find((collection) => collection.id === id));

/** Reads the documents again, with the collections and open chats that hold them. */
export async function refreshLibrary() {
  const [documents, collections] = await Promise.all([ipc.listDocuments(), listCollections()]);
  useLibrary.setState(documents, true);
  useCollections.setState(collections, true);
  await rereadChats();
}

/** Waits for a change to the library, and shows its outcome. */
export async function changeLibrary<T>(change: Promise<T>): Promise<T> {
  const outcome = await change;
  await refreshLibrary();
  return outcome;
}

export async function removeDocument(id: string) {
  await ipc.removeDocument(id);
  if (useViewer.getState().place?.document === id) closeViewer();
  await Promise.all([refreshLibrary(), refreshReviews()]);
}
