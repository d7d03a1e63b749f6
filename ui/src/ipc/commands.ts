import { Channel, invoke } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
import type { Job } from "./job";
import type {
  Chat,
  ChatEntry,
  Document,
  Given,
  Hit,
  Message,
  ModelEntry,
  ModelList,
  Overview,
  Status,
  SummaryPlan,
  VaultState,
} from "./types";

export const run = <T>(command: string, args: Record<string, unknown>, job: Job) =>
  invoke<T>(command, { ...args, job: job.id, updates: new Channel(job.onUpdate) });

export const vaultState = () => invoke<VaultState>("vault_state");
/** Gives the recovery code. With no passphrase, the keychain holds the key. */
export const createVault = (passphrase: string | null) =>
  invoke<string>("create_vault", { passphrase });
/** Takes the passphrase or the recovery code. */
export const unlockVault = (secret: string) => invoke<null>("unlock_vault", { secret });

export const listModels = () => invoke<ModelList>("list_models");
/** With no id, installs the recommended model, or another if the hub refuses that. */
export const installModel = (id: string | null, job: Job) =>
  run<ModelEntry>("install_model", { id }, job);
export const installSearchModels = (job: Job) => run<null>("install_search_models", {}, job);
/** Gives `null` if the user closes the picker. */
export const importModel = (folder: boolean, job: Job) =>
  run<ModelEntry | null>("import_model", { folder }, job);
export const selectModel = (id: string) => invoke<null>("select_model", { id });
export const removeModel = (id: string) => invoke<null>("remove_model", { id });

/** The choice comes back as an offer, as a drop does. */
export const pickFiles = (folder = false) => invoke<null>("pick_files", { folder });
export const listDocuments = () => invoke<Document[]>("list_documents");
export const removeDocument = (id: string) => invoke<null>("remove_document", { id });
export const overview = (document: string) => invoke<Overview>("overview", { document });
/** By keywords it is instant. In full it goes by meaning too, and takes about a second. */
export const search = (query: string, depth: "keywords" | "full") =>
  invoke<Hit[]>("search", { query, depth });

export const listChats = () => invoke<ChatEntry[]>("list_chats");
export const getChat = (id: string) => invoke<Chat>("get_chat", { id });
export const createChat = (documents: string[]) => invoke<Chat>("create_chat", { documents });
/** In a chat about a collection, the document joins the collection. */
export const attachDocument = (id: string, document: string) =>
  invoke<Chat>("attach_document", { id, document });
export const detachDocument = (id: string, document: string) =>
  invoke<Chat>("detach_document", { id, document });
export const setChatCollection = (id: string, collection: string | null) =>
  invoke<Chat>("set_chat_collection", { id, collection });
export const setChatThinking = (id: string, thinking: boolean) =>
  invoke<null>("set_chat_thinking", { id, thinking });
export const renameChat = (id: string, title: string) => invoke<null>("rename_chat", { id, title });
export const deleteChat = (id: string) => invoke<null>("delete_chat", { id });

// A reply that is stopped or fails still resolves. A rejection means that nothing was stored.
export const ask = (chat: string, question: string, job: Job) =>
  run<Message>("ask", { chat, question }, job);
export const summarize = (chat: string, plan: SummaryPlan, job: Job) =>
  run<Message>("summarize", { chat, plan }, job);
export const retry = (chat: string, job: Job) => run<Message>("retry", { chat }, job);
export const given = (chat: string, reply: number) => invoke<Given>("given", { chat, reply });
/** The chats whose summary was being written when the app ended. */
export const abandonedSummaries = () => invoke<string[]>("abandoned_summaries");
export const stop = (job: string) => invoke<null>("stop", { job });

export const status = () => invoke<Status>("status");
export const openLink = (url: string) => invoke<null>("open_link", { url });

/** Calls `handle` as soon as it listens, so that no offer is missed, and then at each new offer. */
export function onOffers(handle: () => void): () => void {
  const listening = listen("offers", handle);
  void listening.then(handle);
  return () => void listening.then((unlisten) => unlisten());
}

export function onDragging(handle: (hovering: boolean) => void): () => void {
  const listening = listen<boolean>("dragging", (event) => handle(event.payload));
  return () => void listening.then((unlisten) => unlisten());
}
