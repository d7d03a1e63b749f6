import { invoke } from "@tauri-apps/api/core";
import { subscribe } from "./events";
import type { Collection, ImportQueue } from "./types";

/** Where the files came from that wait to be told their chat, or `null` if none does. */
export const offersOrigin = () => invoke<"window" | "desktop" | null>("offers_origin");
export const queueOffers = (chat: string) => invoke<null>("queue_offers", { chat });
/** Opens a picker, and queues the choice for a collection or for the library alone. */
export const queuePicked = (folder: boolean, collection: string | null) =>
  invoke<null>("queue_picked", { folder, collection });

export const listImports = () => invoke<ImportQueue>("list_imports");
export const retryImport = (id: number, password: string | null) =>
  invoke<null>("retry_import", { id, password });
/** Cancels a file, or dismisses its failure. */
export const withdrawImport = (id: number) => invoke<null>("withdraw_import", { id });
/** Dismisses all files that are locked or have failed, or else cancels all the others. */
export const withdrawImports = (held: boolean) => invoke<null>("withdraw_imports", { held });

export const listCollections = () => invoke<Collection[]>("list_collections");
export const createCollection = (name: string) => invoke<Collection>("create_collection", { name });
export const renameCollection = (id: string, name: string) =>
  invoke<null>("rename_collection", { id, name });
export const deleteCollection = (id: string) => invoke<null>("delete_collection", { id });
export const addToCollection = (id: string, documents: string[]) =>
  invoke<null>("add_to_collection", { id, documents });
export const removeFromCollection = (id: string, document: string) =>
  invoke<null>("remove_from_collection", { id, document });
export const watchPickedFolder = (id: string) => invoke<null>("watch_picked_folder", { id });
export const stopWatching = (id: string) => invoke<null>("stop_watching", { id });

/** Calls `handle` as soon as it listens, and then whenever the queue may have changed. */
export const onImports = (handle: () => void) => subscribe("imports", handle, handle);
