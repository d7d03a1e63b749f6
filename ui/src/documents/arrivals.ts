import { storedChat } from "../chat/chats";
import { useDesks } from "../chat/desks";
import * as ipc from "../ipc/library";
import { refreshLibrary } from "./library";
import { boundFor, useQueue } from "./queue";

/** Queues the files that were dropped, picked or named, for the chat on screen. */
export async function receiveOffers() {
  const key = useDesks.getState().current;
  if (!(await ipc.hasOffers())) return;
  await ipc.queueOffers((await storedChat(key)).id);
  await refreshQueue();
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
