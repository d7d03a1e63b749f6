import { Channel, invoke } from "@tauri-apps/api/core";
import { subscribe } from "./events";
import type { Job } from "./job";
import type {
  Chat,
  ChatEntry,
  Document,
  Given,
  Hit,
  Message,
  ChatSetup,
  ExportFormat,
  LeftOff,
  MessageHit,
  Overview,
  Server,
  SummaryPlan,
} from "./types";

export const run = <T>(command: string, args: Record<string, unknown>, job: Job) =>
  invoke<T>(command, { ...args, job: job.id, updates: new Channel(job.onUpdate) });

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
export const pinChat = (id: string, pinned: boolean) => invoke<null>("pin_chat", { id, pinned });
/** Core deletes it for good 15 seconds later, unless it is brought back with `false`. */
export const discardChat = (id: string, discarded: boolean) =>
  invoke<null>("discard_chat", { id, discarded });
/** With a `null` key, the one that was last given for that server stays. */
export const setChatSetup = (id: string, setup: ChatSetup, key: string | null) =>
  invoke<Chat>("set_chat_setup", { id, setup, key });
export const lastServer = () => invoke<Server | null>("last_server");
export const setDraft = (chat: string | null, draft: string) =>
  invoke<null>("set_draft", { chat, draft });
export const setOpenChat = (id: string | null) => invoke<null>("set_open_chat", { id });
export const leftOff = () => invoke<LeftOff>("left_off");
/** Changes to the versions that have the message. */
export const showMessage = (chat: string, message: number) =>
  invoke<Chat>("show_message", { chat, message });
export const searchChats = (query: string) => invoke<MessageHit[]>("search_chats", { query });
/** Asks where to save it. */
export const exportChat = (id: string, format: ExportFormat) =>
  invoke<boolean>("export_chat", { id, format });
export const beginTemporaryChat = (documents: string[]) =>
  invoke<null>("begin_temporary_chat", { documents });
export const endTemporaryChat = () => invoke<null>("end_temporary_chat");

// A reply that is stopped or fails still resolves. A rejection means that nothing was stored.
export const ask = (chat: string, question: string, job: Job) =>
  run<Message>("ask", { chat, question }, job);
export const summarize = (chat: string, plan: SummaryPlan, job: Job) =>
  run<Message>("summarize", { chat, plan }, job);
/** Writes another version of `reply`: to the same question, or to a new one. */
export const retry = (chat: string, reply: number, question: string | null, job: Job) =>
  run<Message>("retry", { chat, reply, question }, job);
export const given = (chat: string, reply: number) => invoke<Given>("given", { chat, reply });
/** The chats whose summary was being written when the app ended. */
export const abandonedSummaries = () => invoke<string[]>("abandoned_summaries");
export const stop = (job: string) => invoke<null>("stop", { job });

/** Calls `handle` as soon as it listens, so that no offer is missed, and then at each new offer. */
export const onOffers = (handle: () => void) => subscribe("offers", handle, handle);
export const onDragging = (handle: (hovering: boolean) => void) => subscribe("dragging", handle);

/** Gives false if the chat's documents don't fit the model's context, or there is no model. */
export const readAhead = (chat: string, job: Job) => run<boolean>("read_ahead", { chat }, job);
