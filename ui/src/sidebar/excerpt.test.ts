import { expect, test } from "vitest";
import { excerpt } from "./excerpt";

test("an excerpt starts at a word shortly before the match", () => {
  const passage =
    "The parties agree on many things, and either of them may give\nNotice in writing.";
  expect(excerpt(passage, "the notice")).toEqual([
    "…and either of them may give ",
    "Notice",
    " in writing.",
  ]);
});

test("a query's punctuation is not a pattern", () => {
  expect(excerpt("Rent (net)", "(.*")).toEqual(["Rent (net)"]);
});

test("a number is marked with its commas, and a word with its hyphen", () => {
  const pieces = ["A ", "sub-lease", " at ", "12,500", "."];
  expect(excerpt(pieces.join(""), "sublease 12500")).toEqual(pieces);
});
