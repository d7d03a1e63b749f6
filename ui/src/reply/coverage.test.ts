import { expect, test } from "vitest";
import type { Coverage } from "../ipc/types";
import { coverageLines } from "./coverage";

const lease = (pages: number, read: number[], unreadable: number[] = []): Coverage => ({
  file: "lease.pdf",
  pages,
  read,
  unreadable,
});
const lines = (coverage: Coverage[], forgotten_messages = 0) =>
  coverageLines({ coverage, forgotten_messages, state: "done" });

test.each([
  [lease(3, [1, 2, 3]), "Read all 3 pages"],
  [lease(48, [3, 7, 8, 9]), "Read pages 3, 7–9 of 48"],
  [lease(3, [1, 3], [2]), "Read pages 1, 3 of 3; no text could be read on page 2"],
  [lease(48, []), "Read none of its 48 pages"],
])("coverage says what was read and what was not (%#)", (coverage, line) => {
  expect(lines([coverage])).toEqual([line]);
});

test("each of several documents is named", () => {
  expect(lines([lease(2, [1, 2]), { ...lease(9, [4]), file: "annex.md" }])).toEqual([
    "lease.pdf: Read all 2 pages",
    "annex.md: Read page 4 of 9",
  ]);
});

test("plain chat and forgotten messages are labelled", () => {
  expect(lines([], 4)).toEqual([
    "Plain chat: no documents were read",
    "The 4 oldest messages no longer fitted and were left out",
  ]);
});

test("a reply that failed before it read anything is not called plain chat", () => {
  expect(coverageLines({ coverage: [], forgotten_messages: 0, state: "failed" })).toEqual([]);
});
