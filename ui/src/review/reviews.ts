import { create } from "zustand";
import { useDesks } from "../chat/desks";
import { attempt } from "../controls/alerts";
import {
  commands,
  type Document,
  type Message,
  type Review,
  type ReviewEntry,
} from "../ipc/bindings";
import { toError } from "../ipc/error";
import { newJob, type Progress } from "../ipc/job";

interface Filling {
  job: number;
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

export const isFinished = (cell: Message | null): cell is Message =>
  cell?.state === "done" || cell?.state === "cut";

export async function refreshReviews() {
  const entries = await commands.listReviews();
  const id = useReviews.getState().open?.id;
  const fresh =
    id && entries.some((entry) => entry.id === id) ? await commands.getReview(id) : null;
  useReviews.setState(({ open }) => ({ entries, open: open?.id === id ? fresh : open }));
}

export async function openReview(id: string) {
  useReviews.setState({ open: await commands.getReview(id) });
}

export async function startReview(documents: Document[], questions: string[]) {
  const open = await commands.createReview(documents, questions);
  useReviews.setState({ open });
  await refreshReviews();
  await fill(open.id);
}

export async function addQuestion(id: string, question: string) {
  await commands.addReviewQuestion(id, question);
  await refreshReviews();
  await fill(id);
}

export async function addRow(id: string, document: Document) {
  await commands.addReviewRow(id, document);
  await refreshReviews();
  await fill(id);
}

function setFilling(id: string, state: Filling | undefined) {
  useReviews.setState(({ filling }) => ({ filling: { ...filling, [id]: state } }));
}

export async function fill(id: string) {
  if (useReviews.getState().filling[id]) return;
  const job = newJob((update) => {
    if (useReviews.getState().filling[id]?.job !== job.id) return;
    if (update.kind === "progress") setFilling(id, { job: job.id, progress: update });
    if (update.kind === "cell") attempt(refreshReviews());
  });
  setFilling(id, { job: job.id, progress: null });
  try {
    await commands.fillReview(id, job);
  } catch (thrown) {
    const isDeleted = !useReviews.getState().entries.some((entry) => entry.id === id);
    if (toError(thrown).code !== "stopped" && !isDeleted) throw thrown;
  } finally {
    await refreshReviews().finally(() => setFilling(id, undefined));
  }
}

export async function stopFilling(id: string) {
  const job = useReviews.getState().filling[id]?.job;
  if (job !== undefined) await commands.stop(job);
}

export async function deleteReview(id: string) {
  useReviews.setState(({ entries }) => ({ entries: entries.filter((entry) => entry.id !== id) }));
  await stopFilling(id);
  await commands.deleteReview(id).finally(refreshReviews);
}
