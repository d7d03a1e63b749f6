import type { Cell, Review, ReviewLine } from "../ipc/bindings";

/** The ids of a row and a column. */
export interface CellPlace {
  row: number;
  column: number;
}

/** Which of a table's rows are shown, and in what order. It is not stored. */
export interface View {
  words: string;
  /** Only the rows that have this text in this column. */
  only: { column: number; text: string } | null;
  doubtfulOnly: boolean;
  /** With no column, by file name. */
  sort: { column: number | null; descending: boolean } | null;
}

export const WHOLE: View = { words: "", only: null, doubtfulOnly: false, sort: null };

const byText = new Intl.Collator("en", { numeric: true });

export function shownRows({ rows, columns }: Review, view: View): ReviewLine[] {
  const { only, doubtfulOnly, sort } = view;
  const indexOf = (column: number | null | undefined) =>
    columns.findIndex(({ id }) => id === column);
  const [filtered, sorted] = [indexOf(only?.column), indexOf(sort?.column)];
  const words = view.words.toLowerCase().split(/\s+/).filter(Boolean);
  const hasWord = ({ file, cells }: ReviewLine, word: string) =>
    file.toLowerCase().includes(word) ||
    cells.some(({ text, comment }) => `${text} ${comment}`.toLowerCase().includes(word));
  const shown = rows.filter(
    (line) =>
      (filtered < 0 || line.cells[filtered]?.text === only?.text) &&
      (!doubtfulOnly || line.cells.some((cell) => cell.is_doubtful)) &&
      words.every((word) => hasWord(line, word)),
  );
  if (!sort) return shown;
  const way = sort.descending ? -1 : 1;
  return shown.sort((a, b) =>
    sorted < 0
      ? way * byText.compare(a.file, b.file)
      : compare(a.cells[sorted], b.cells[sorted], way),
  );
}

/** A cell with no value goes last either way. */
function compare(a: Cell | undefined, b: Cell | undefined, way: number): number {
  const [first, second] = [a?.value ?? null, b?.value ?? null];
  if (first === null || second === null) return Number(first === null) - Number(second === null);
  if (typeof first === "number" && typeof second === "number") return way * (first - second);
  return way * byText.compare(String(first), String(second));
}

/**
 * The next cell to look at after `from`, round the table: a doubtful one while any is left, and
 * then one that no person has decided.
 */
export function nextToCheck(
  rows: ReviewLine[],
  columns: number[],
  from: CellPlace | null,
): CellPlace | null {
  const all = rows.flatMap(({ id: row, cells }) =>
    cells.map((cell, at) => ({ cell, row, column: columns[at] ?? -1 })),
  );
  const here = all.findIndex(({ row, column }) => row === from?.row && column === from.column);
  const others = [...all.slice(here + 1), ...all.slice(0, Math.max(here, 0))];
  const next =
    others.find(({ cell }) => cell.is_doubtful) ??
    others.find(({ cell }) => cell.state !== "open" && !cell.decision);
  return next ? { row: next.row, column: next.column } : null;
}
