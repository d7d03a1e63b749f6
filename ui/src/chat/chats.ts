import * as ipc from "../ipc/commands";
import type { Chat } from "../ipc/types";
import { changeDesk, getDesk, newDesk, showDesk, useDesks } from "./desks";

let lastTurn: Promise<unknown> = Promise.resolve();

/** Changes to chats run one at a time, so that two quick drops make one chat and lose no file. */
function inTurn<T>(work: () => Promise<T>): Promise<T> {
  const turn = lastTurn.then(work);
  lastTurn = turn.catch(() => undefined);
  return turn;
}

const deskOf = (id: string) => useDesks.getState().desks.find(({ chat }) => chat?.id === id);

export async function refreshChats() {
  useDesks.setState({ entries: await ipc.listChats() });
}

export function newChat() {
  const { desks } = useDesks.getState();
  const blank = desks.find(({ chat, reply, arrivals }) => !chat && !reply && arrivals.length === 0);
  showDesk(blank ?? newDesk(null));
}

export const openChat = (id: string) =>
  inTurn(async () => {
    const chat = await ipc.getChat(id);
    const desk = deskOf(id) ?? newDesk(chat);
    showDesk(desk);
    changeDesk(desk.key, () => ({ chat }));
  });

/** The desk's chat as the vault has it now, or `null` if there is none. */
export const readChat = (key: number) =>
  inTurn(async () => {
    const id = getDesk(key)?.chat?.id;
    return id === undefined ? null : ipc.getChat(id);
  });

async function store(key: number, documents: string[]): Promise<Chat> {
  const chat = await ipc.createChat(documents);
  changeDesk(key, () => ({ chat }));
  if (getDesk(key)?.thinking) await ipc.setChatThinking(chat.id, true);
  await refreshChats();
  return chat;
}

/** The desk's chat, which is stored now if it wasn't yet. */
export const storedChat = (key: number) => inTurn(async () => getDesk(key)?.chat ?? store(key, []));

const changeDocuments = (key: number, change: (ids: string[]) => string[]) =>
  inTurn(async () => {
    const desk = getDesk(key);
    if (!desk) return;
    if (!desk.chat) {
      await store(key, change([]));
      return;
    }
    const ids = change(desk.chat.documents.map(({ id }) => id));
    const chat = await ipc.setChatDocuments(desk.chat.id, ids);
    changeDesk(key, () => ({ chat }));
    await refreshChats();
  });

export const attach = (key: number, document: string) =>
  changeDocuments(key, (ids) => [...new Set([...ids, document])]);

export const detach = (key: number, document: string) =>
  changeDocuments(key, (ids) => ids.filter((id) => id !== document));

export const setThinking = (key: number, thinking: boolean) =>
  inTurn(async () => {
    const chat = getDesk(key)?.chat;
    if (chat) await ipc.setChatThinking(chat.id, thinking);
    changeDesk(key, () => ({ thinking }));
  });

export async function renameChat(id: string, title: string) {
  await ipc.renameChat(id, title);
  await refreshChats();
}

export const deleteChat = (id: string) =>
  inTurn(async () => {
    const desk = deskOf(id);
    if (desk?.reply) await ipc.stop(desk.reply.job);
    await ipc.deleteChat(id);
    if (desk?.key === useDesks.getState().current) newChat();
    useDesks.setState(({ desks }) => ({ desks: desks.filter(({ key }) => key !== desk?.key) }));
    await refreshChats();
  });
