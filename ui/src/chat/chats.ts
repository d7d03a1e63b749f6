import { showToast } from "../controls/toasts";
import { boundFor, useQueue } from "../documents/queue";
import {
  commands,
  type Chat,
  type ChatEntry,
  type ChatSetup,
  type Document,
  type ExportFormat,
} from "../ipc/bindings";
import { changeDesk, currentDesk, getDesk, newDesk, showDesk, useDesks } from "./desks";

let lastTurn: Promise<unknown> = Promise.resolve();

/** Changes to chats run one at a time, so that two quick drops make one chat and lose no file. */
function inTurn<T>(work: () => Promise<T>): Promise<T> {
  const turn = lastTurn.then(work);
  lastTurn = turn.catch(() => undefined);
  return turn;
}

const deskOf = (id: string) => useDesks.getState().desks.find(({ chat }) => chat?.id === id);

export async function refreshChats() {
  useDesks.setState({ entries: await commands.listChats() });
}

/** Goes to an unused desk: one that is blank, or about `collection` with nothing asked yet. */
export function newChat(collection?: string) {
  const free = useDesks.getState().desks.filter(({ reply }) => !reply);
  const unasked = free.find(
    ({ chat }) => chat && chat.collection === collection && chat.messages.length === 0,
  );
  showDesk(unasked ?? free.find(({ chat }) => !chat) ?? newDesk(null));
}

export const openChat = (id: string) =>
  inTurn(async () => {
    const chat = await commands.getChat(id);
    const desk = deskOf(id) ?? newDesk(chat);
    showDesk(desk);
    changeDesk(desk.key, () => ({ chat, sought: null }));
  });

/** Gives the key of a desk for the chat, without going to it. */
export const layOpen = (id: string) =>
  inTurn(async () => {
    const known = deskOf(id);
    const desk = known ?? newDesk(await commands.getChat(id));
    if (!known) useDesks.setState(({ desks }) => ({ desks: [...desks, desk] }));
    return desk.key;
  });

/** The desk's chat as the vault has it now, or `null` if there is none. */
export const readChat = (key: number) =>
  inTurn(async () => {
    const id = getDesk(key)?.chat?.id;
    return id === undefined ? null : commands.getChat(id);
  });

/** Reads what the open chats are about again, and leaves their messages as they are. */
export const rereadChats = () =>
  inTurn(async () => {
    const entries = await commands.listChats();
    const open = useDesks.getState().desks.flatMap(({ chat }) => (chat ? [chat.id] : []));
    // Another process may have deleted one.
    const outcomes = await Promise.allSettled(open.map((id) => commands.getChat(id)));
    const fresh = outcomes.flatMap((one) => (one.status === "fulfilled" ? [one.value] : []));
    const renewed = (old: Chat | null) =>
      old && { ...(fresh.find(({ id }) => id === old.id) ?? old), messages: old.messages };
    useDesks.setState(({ desks }) => ({
      entries,
      desks: desks.map((desk) => ({ ...desk, chat: renewed(desk.chat) })),
    }));
  });

async function store(key: number): Promise<Chat> {
  const chat = await commands.createChat([]);
  changeDesk(key, () => ({ chat }));
  if (getDesk(key)?.thinking) await commands.setChatThinking(chat.id, true);
  return chat;
}

/** The desk's chat, which is stored now if it wasn't yet. */
export const storedChat = (key: number) => inTurn(async () => getDesk(key)?.chat ?? store(key));

const changeDocuments = (key: number, change: (chat: string) => Promise<Chat>) =>
  inTurn(async () => {
    const desk = getDesk(key);
    if (!desk) return;
    const chat = await change((desk.chat ?? (await store(key))).id);
    changeDesk(key, () => ({ chat, arrivals: boundFor(chat, useQueue.getState().files) }));
    await refreshChats();
  });

export const attach = (key: number, document: Document) =>
  changeDocuments(key, (chat) => commands.attachDocument(chat, document));

export const detach = (key: number, document: string) =>
  changeDocuments(key, (chat) => commands.detachDocument(chat, document));

/** With `null`, the chat goes back to its own documents. */
export const scopeTo = (key: number, collection: string | null) =>
  changeDocuments(key, (chat) => commands.setChatCollection(chat, collection));

export const setThinking = (key: number, thinking: boolean) =>
  inTurn(async () => {
    const chat = getDesk(key)?.chat;
    if (chat) await commands.setChatThinking(chat.id, thinking);
    changeDesk(key, () => ({ thinking }));
  });

export async function renameChat(id: string, title: string) {
  await commands.renameChat(id, title);
  await refreshChats();
}

export async function pinChat(id: string, pinned: boolean) {
  await commands.pinChat(id, pinned);
  await refreshChats();
}

export const setUpChat = async (key: number, setup: ChatSetup, serverKey: string | null) => {
  const stored = await commands.setChatSetup((await storedChat(key)).id, setup, serverKey);
  changeDesk(key, ({ chat }) => ({ chat: chat && { ...chat, setup: stored.setup } }));
};

export const showVersion = (key: number, reply: number) =>
  inTurn(async () => {
    const id = getDesk(key)?.chat?.id;
    if (id === undefined) return;
    const chat = await commands.showMessage(id, reply);
    changeDesk(key, () => ({ chat }));
  });

/** Opens a chat at a message, in whichever version that is. */
export async function openMessage(chat: string, message: number) {
  await openChat(chat);
  const { current } = useDesks.getState();
  if (!getDesk(current)?.reply) await showVersion(current, message);
  changeDesk(current, () => ({ sought: message }));
}

export async function exportChat(id: string, format: ExportFormat) {
  if (await commands.exportChat(id, format))
    showToast({ text: "The chat is saved. That file is not encrypted." });
}

export async function exportOpenChat(format: ExportFormat) {
  const chat = currentDesk(useDesks.getState())?.chat;
  if (chat?.messages.length) await exportChat(chat.id, format);
  else showToast({ text: "This chat has nothing to export yet." });
}

export const deleteChat = ({ id, title }: ChatEntry) =>
  inTurn(async () => {
    const desk = deskOf(id);
    if (desk?.reply) await commands.stop(desk.reply.job);
    await commands.discardChat(id, true);
    if (desk?.key === useDesks.getState().current) newChat();
    useDesks.setState(({ desks }) => ({ desks: desks.filter(({ key }) => key !== desk?.key) }));
    const undo = () =>
      commands
        .discardChat(id, false)
        .then(() => openChat(id))
        .then(refreshChats);
    showToast({ text: `Deleted “${title}”.`, undo });
    await refreshChats();
  });
