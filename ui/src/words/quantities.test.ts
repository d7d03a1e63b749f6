import { expect, test } from "vitest";
import { fileSize, memorySize, pageList, timeLeft } from "./quantities";

test.each([
  [[3], "page 3"],
  [[3, 7, 8, 9], "pages 3, 7–9"],
  [[10, 2, 9, 2, 1], "pages 1–2, 9–10"],
])("the pages %j read as %s", (pages, words) => {
  expect(pageList(pages)).toBe(words);
});

test("a size takes the next unit before it would round to 1000", () => {
  expect([12, 999_900, 999_900_000, 2_740_000_000].map(fileSize)).toEqual([
    "1 KB",
    "1 MB",
    "1.0 GB",
    "2.7 GB",
  ]);
});

test("memory is counted as it is sold", () => {
  expect(memorySize(16 * 1024 ** 3)).toBe("16.0 GB");
});

test("time left is no more exact than an estimate", () => {
  expect([3, 24, 57, 130, 7000].map(timeLeft)).toEqual([
    "a few seconds left",
    "about 20 s left",
    "about 1 min left",
    "about 2 min left",
    "about 2 hours left",
  ]);
});
