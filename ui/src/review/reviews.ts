import { create } from "zustand";
import { useDesks } from "../chat/desks";
import { attempt } from "../controls/alerts";
import { stop } from "../ipc/commands";
import { toError } from "../ipc/error";
import { newJobId, type Progress } from "../ipc/job";
import * as ipc from "../ipc/reviews";
import type { Message, Review, ReviewEntry, Update } from "../ipc/types";

interface Filling {
  job: string;
  progress: Progress | null;
}

interface Reviews {
  entries: ReviewEntry[];
  /** The table on screen, in the chat's place. */
  open: Review | null;
  /** By table. Filling goes on while the user looks at something else. */
  filling: Record<string, Filling | undefined>;
}

export const useReviews = create<Reviews>(() => ({ entries: [], open: null, filling: {} }));

useDesks.subscribe((now, before) => {
  if (now.visit !== before.visit) useReviews.setState({ open: null });
});

export const isFinished = (cell: Message | undefined): cell is Message =>
  cell?.state === "done" || cell?.state === "cut";

export async function refreshReviews() {
  const entries = await ipc.listReviews();
  const id = useReviews.getState().open?.id;
  const fresh = id && entries.some((entry) => entry.id === id) ? await ipc.getReview(id) : null;
  useReviews.setState(({ open }) => ({ entries, open: open?.id === id ? fresh : open }));
}

export async function openReview(id: string) {
  useReviews.setState({ open: await ipc.getReview(id) });
}

export async function startReview(documents: string[], questions: string[]) {
  const open = await ipc.createReview(documents, questions);
  useReviews.setState({ open });
  await refreshReviews();
  await fill(open.id);
}

export async function addQuestion(id: string, question: string) {
  await ipc.addReviewQuestion(id, question);
  await refreshReviews();
  await fill(id);
}

function setFilling(id: string, state: Filling | undefined) {
  useReviews.setState(({ filling }) => ({ filling: { ...filling, [id]: state } }));
}

export async function fill(id: string) {
  if (useReviews.getState().filling[id]) return;
  const job = newJobId();
  const onUpdate = (update: Update) => {
    if (useReviews.getState().filling[id]?.job !== job) return;
    if (update.kind === "progress") setFilling(id, { job, progress: update });
    if (update.kind === "cell") attempt(refreshReviews());
  };
  setFilling(id, { job, progress: null });
  try {
    await ipc.fillReview(id, { id: job, onUpdate });
  } catch (thrown) {
    const isDeleted = !useReviews.getState().entries.some((entry) => entry.id === id);
    if (toError(thrown).code !== "stopped" && !isDeleted) throw thrown;
  } finally {
    await refreshReviews().finally(() => setFilling(id, undefined));
  }
}

export async function stopFilling(id: string) {
  const job = useReviews.getState().filling[id]?.job;
  if (job) await stop(job);
}

export async function deleteReview(id: string) {
  useReviews.setState(({ entries }) => ({ entries: entries.filter((entry) => entry.id !== id) }));
  await stopFilling(id);
  await ipc.deleteReview(id).finally(refreshReviews);
}
