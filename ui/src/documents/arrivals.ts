import { newChat, storedChat } from "../chat/chats";
import { useDesks } from "../chat/desks";
import * as ipc from "../ipc/library";
import { refreshLibrary } from "./library";
import { boundFor, useQueue } from "./queue";

let lastOffers: Promise<unknown> = Promise.resolve();

/** Queues dropped and picked files for the chat on screen, and those from outside for a new one. */
export function receiveOffers(): Promise<unknown> {
  const onScreen = useDesks.getState().current;
  const receive = async () => {
    const origin = await ipc.offersOrigin();
    if (origin === null) return;
    if (origin === "desktop") newChat();
    const key = origin === "desktop" ? useDesks.getState().current : onScreen;
    await ipc.queueOffers((await storedChat(key)).id);
    await refreshQueue();
  };
  return (lastOffers = lastOffers.then(receive, receive));
}

let running: Promise<void> | null = null;
let next: Promise<void> | null = null;

/** Calls that come during a refresh share one more, so a busy queue can't pile them up. */
export function refreshQueue(): Promise<void> {
  if (!running) return (running = readQueue().finally(() => (running = null)));
  const again = () => {
    next = null;
    return refreshQueue();
  };
  return (next ??= running.then(again, again));
}

async function readQueue() {
  const queue = await ipc.listImports();
  const show = () => {
    useQueue.setState(queue, true);
    useDesks.setState(({ desks }) => ({
      desks: desks.map((desk) => ({ ...desk, arrivals: boundFor(desk.chat, queue.files) })),
    }));
  };
  // A file leaves the queue on screen in the same frame as its document appears.
  if (queue.library_version === useQueue.getState().library_version) show();
  else await refreshLibrary().then(show);
}
