import { expect, test } from "vitest";
import { nextToCheck, shownRows, WHOLE, type View } from "./view";
import type { Cell, Review, Value } from "../ipc/bindings";

const cell = (value: Value | null, more: Partial<Cell> = {}) =>
  ({ state: "answered", text: String(value), value, comment: "", ...more }) as Cell;

const review = {
  columns: [{ id: 7 }, { id: 8 }],
  rows: [
    { id: 1, file: "10.pdf", cells: [cell(900), cell(true)] },
    { id: 2, file: "9.pdf", cells: [cell(null), cell(false, { is_doubtful: true })] },
    { id: 3, file: "b.pdf", cells: [cell(-1200.5), cell(true, { comment: "Ask Mira" })] },
  ],
} as Review;

const shown = (view: Partial<View>) => shownRows(review, { ...WHOLE, ...view }).map(({ id }) => id);

test("numbers sort as numbers, and a cell with no value goes last either way", () => {
  expect(shown({ sort: { column: 7, descending: false } })).toEqual([3, 1, 2]);
  expect(shown({ sort: { column: 7, descending: true } })).toEqual([1, 3, 2]);
  expect(shown({ sort: { column: null, descending: false } })).toEqual([2, 1, 3]);
});

test("rows are filtered by words, by a column's value and by doubt", () => {
  expect(shown({ words: "mira B.PDF" })).toEqual([3]);
  expect(shown({ only: { column: 8, text: "true" } })).toEqual([1, 3]);
  expect(shown({ only: { column: 99, text: "true" } })).toEqual([1, 2, 3]);
  expect(shown({ doubtfulOnly: true })).toEqual([2]);
});

test("a doubtful cell comes first, wherever it stands, and then the others in turn", () => {
  const doubtful = { row: 2, column: 8 };
  expect(nextToCheck(review.rows, [7, 8], null)).toEqual(doubtful);
  expect(nextToCheck(review.rows, [7, 8], { row: 3, column: 7 })).toEqual(doubtful);
  expect(nextToCheck(review.rows, [7, 8], doubtful)).toEqual({ row: 3, column: 7 });
  expect(nextToCheck([], [7, 8], null)).toBeNull();
});
