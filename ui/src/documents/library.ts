import { create } from "zustand";
import { rereadChats } from "../chat/chats";
import { showToast } from "../controls/toasts";
import { commands, type Collection, type Document } from "../ipc/bindings";
import { refreshReviews } from "../review/reviews";
import { closeViewer, useViewer } from "../viewer/place";

/** Every document in the vault. */
export const useLibrary = create<Document[]>(() => []);

export const useCollections = create<Collection[]>(() => []);

export const useCollection = (id: string | null | undefined) =>
  useCollections((collections) => collections.find((collection) => collection.id === id));

/** Reads the documents again, with the collections and open chats that hold them. */
export async function refreshLibrary() {
  const [documents, collections] = await Promise.all([
    commands.listDocuments(),
    commands.listCollections(),
  ]);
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

export async function removeDocument({ id, file }: Document) {
  const discard = async (discarded: boolean) => {
    await commands.discardDocument(id, discarded);
    await Promise.all([refreshLibrary(), refreshReviews()]);
  };
  if (useViewer.getState().place?.document === id) closeViewer();
  await discard(true);
  showToast({ text: `Removed “${file}”.`, undo: () => discard(false) });
}

/** A collection's documents, by the names that they have there. */
export function membersOf({ documents, files }: Collection, library: Document[]): Document[] {
  const names = new Map(documents.map((id, at) => [id, files[at]]));
  return library.flatMap((document) => {
    const file = names.get(document.id);
    return file === undefined ? [] : [{ ...document, file, other_names: [] }];
  });
}
