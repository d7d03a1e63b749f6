import { create } from "zustand";
import { useDesks } from "../chat/desks";
import { attempt } from "../controls/alerts";
import {
  commands,
  type Cell,
  type CellEdit,
  type CellView,
  type Column,
  type Document,
  type Review,
  type ReviewEntry,
} from "../ipc/bindings";
import { toError } from "../ipc/error";
import { newJob, type Progress } from "../ipc/job";
import type { CellPlace } from "./view";

interface Filling {
  job: number;
  progress: Progress | null;
}

interface Reviews {
  entries: ReviewEntry[];
  /** The table on screen, in the chat's place. */
  open: Review | null;
  /** The cell of it that a search led to. */
  sought: CellPlace | null;
  /** By table. Filling goes on while the user looks at something else. */
  filling: Record<string, Filling | undefined>;
}

export const useReviews = create<Reviews>(() => ({
  entries: [],
  open: null,
  sought: null,
  filling: {},
}));

useDesks.subscribe((now, before) => {
  if (now.visit !== before.visit) useReviews.setState({ open: null });
});

export async function refreshReviews() {
  const entries = await commands.listReviews();
  const id = useReviews.getState().open?.id;
  const fresh =
    id && entries.some((entry) => entry.id === id) ? await commands.getReview(id) : null;
  useReviews.setState(({ open }) => ({ entries, open: open?.id === id ? fresh : open }));
}

export async function openReview(id: string, sought: CellPlace | null = null) {
  useReviews.setState({ open: await commands.getReview(id), sought });
}

/** Opens the table behind a reply, which is listed from then on. */
export async function keepReview(id: string) {
  useReviews.setState({ open: await commands.keepReview(id) });
  await refreshReviews();
}

/** With a `collection`, it follows that. Filling goes on after this has ended. */
export async function startReview(
  name: string,
  documents: Document[],
  columns: Column[],
  collection: string | null,
) {
  const open = await commands.createReview(name, documents, columns);
  useReviews.setState({ open });
  await extend(open.id, commands.followCollection(open.id, collection));
}

/** Waits for a change to a table, and shows its outcome. */
export async function change(work: Promise<unknown>) {
  await work;
  await refreshReviews();
}

/** The same for a change that may open cells, which are then filled. */
export async function extend(id: string, work: Promise<unknown>) {
  await change(work);
  attempt(fill(id));
}

export const addRow = (id: string, document: Document) =>
  extend(id, commands.addReviewRows(id, [document]));

export async function editCell(place: CellPlace, edit: CellEdit): Promise<CellView> {
  const view = await commands.editCell(place.row, place.column, edit);
  showCell(place, view.cell);
  const id = useReviews.getState().open?.id;
  if (id && (edit.kind === "retry" || edit.kind === "undo") && view.cell.state === "open")
    attempt(fill(id));
  return view;
}

/** The other rows stay the same objects, so none of them is drawn again. */
function showCell({ row, column }: CellPlace, cell: Cell) {
  useReviews.setState(({ open }) => {
    const at = open?.columns.findIndex(({ id }) => id === column) ?? -1;
    if (!open || at < 0) return {};
    const rows = open.rows.map((line) =>
      line.id === row ? { ...line, cells: line.cells.with(at, cell) } : line,
    );
    return { open: { ...open, rows } };
  });
}

function setFilling(id: string, state: Filling | undefined) {
  useReviews.setState(({ filling }) => ({ filling: { ...filling, [id]: state } }));
}

export async function fill(id: string) {
  if (useReviews.getState().filling[id]) return;
  const job = newJob((update) => {
    if (useReviews.getState().filling[id]?.job !== job.id) return;
    if (update.kind === "progress") setFilling(id, { job: job.id, progress: update });
    if (update.kind === "cell" && useReviews.getState().open?.id === id)
      commands.getCell(update.row, update.column).then(
        ({ cell }) => showCell(update, cell),
        // Its row or its column has gone since.
        () => undefined,
      );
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
