import { expect, test } from "vitest";
import { firstFrom, goalOf } from "./matches";

const COUNTS = [
  { page: 2, count: 2 },
  { page: 7, count: 1 },
];

test("a search starts at the page in view, and wraps round past the last match", () => {
  expect([1, 2, 3, 7, 8].map((page) => firstFrom(COUNTS, page))).toEqual([0, 0, 2, 2, 0]);
});

test("a match's number leads to its page and its place there", () => {
  expect([1, 2, 3].map((index) => goalOf(COUNTS, index))).toEqual([
    { page: 2, mark: 1 },
    { page: 7, mark: 0 },
    null,
  ]);
});
