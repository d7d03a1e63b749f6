import { closePanel, usePanel } from "../app/panels";
import { matterOnScreen, useScreen } from "../app/screens";
import { newChat, storedChat } from "../chat/chats";
import { useDesks } from "../chat/desks";
import { readDraft } from "../check/draft";
import { attempt, tell } from "../controls/alerts";
import { commands } from "../ipc/bindings";
import { fill, refreshReviews, useReviews } from "../review/reviews";
import { refreshLibrary } from "./library";
import { boundFor, isPending, useQueue } from "./queue";

let lastOffers: Promise<unknown> = Promise.resolve();

/** The tables that are to be filled once their new rows have come. */
const growing = new Set<string>();

/**
 * Queues dropped and picked files for what is on screen, and those from outside for a new chat.
 * While “Check a draft” is open, dropped and picked files are the draft.
 */
export function receiveOffers(): Promise<unknown> {
  const [onScreen, table] = [useDesks.getState().current, useReviews.getState().open];
  const [{ screen }, matter] = [useScreen.getState(), matterOnScreen()];
  const asDraft = usePanel.getState().panel === "draft";
  const receive = async () => {
    const origin = await commands.offersOrigin();
    if (origin === null) return;
    if (origin === "window" && asDraft) return readDraft(onScreen);
    // The dialog belongs to the chat that is about to be left.
    if (origin === "desktop" && usePanel.getState().panel === "draft") closePanel();
    if (origin === "window" && table) {
      tell(await commands.queueOffers(null, table.id, null));
      growing.add(table.id);
    } else if (origin === "window" && screen) {
      const only = (kind: string) => (matter?.kind === kind ? matter.id : null);
      tell(await commands.queueOffers(only("chat"), null, only("collection")));
    } else {
      if (origin === "desktop") newChat();
      const key = origin === "desktop" ? useDesks.getState().current : onScreen;
      tell(await commands.queueOffers((await storedChat(key)).id, null, null));
    }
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
  const tables = [...growing];
  const queue = await commands.listImports();
  const show = () => {
    useQueue.setState(queue, true);
    useDesks.setState(({ desks }) => ({
      desks: desks.map((desk) => ({ ...desk, arrivals: boundFor(desk.chat, queue.files) })),
    }));
  };
  // A file leaves the queue on screen in the same frame as its document appears.
  if (queue.library_version === useQueue.getState().library_version) show();
  else
    await Promise.all([refreshLibrary(), useReviews.getState().open && refreshReviews()]).then(
      show,
    );

  for (const id of tables) {
    if (queue.files.some((file) => file.review === id && isPending(file))) continue;
    growing.delete(id);
    await refreshReviews();
    attempt(fill(id));
  }
}
