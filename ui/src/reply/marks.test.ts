import { expect, test } from "vitest";
import type { Claim } from "../ipc/types";
import { findMarks, withSources } from "./marks";

const citations = [4, 4, 9].map((page) => ({ document: "d", file: "lease.pdf", page, quote: "" }));
const claim = (text: string, cited: number[], supported = true): Claim => ({
  text,
  citations: cited,
  supported,
  doubts: [],
});

function check(text: string, claims: Claim[]) {
  return findMarks({ text, claims, citations }).map(({ offset, sources }) => [
    offset,
    sources.map(({ citation }) => citation.page),
  ]);
}

test("a repeated sentence gets each citation at its own place", () => {
  expect(
    check("Yes. Yes. Yes.", [claim("Yes.", [0]), claim("Yes.", []), claim("Yes.", [2])]),
  ).toEqual([
    [4, [4]],
    [14, [9]],
  ]);
});

test("a claim has one chip for each page", () => {
  expect(check("Yes.", [claim("Yes.", [0, 1, 2])])).toEqual([[4, [4, 9]]]);
});

test("a claim that is not in the text, or cites nothing real, spoils no other", () => {
  expect(check("One. Two.", [claim("None.", [0]), claim("One.", [7]), claim("Two.", [2])])).toEqual(
    [[9, [9]]],
  );
});

test("a doubt is marked even where nothing is cited", () => {
  const doubts = [{ text: "60", elsewhere: false }];
  const claims = [{ ...claim("It is 60.", [], false), doubts }];
  expect(findMarks({ text: "It is 60.", claims, citations })).toEqual([
    { offset: 9, sources: [], doubts },
  ]);
});

test("an unsupported claim's source is only the closest passage", () => {
  const [mark] = findMarks({ text: "Yes.", claims: [claim("Yes.", [0, 2], false)], citations });
  expect(mark?.sources).toEqual([{ citation: citations[0], matches: false }]);
});

test("a copy carries its quotes, pages and doubts, and its money is unchanged", () => {
  const citations = [{ document: "d", file: "lease.pdf", page: 2, quote: "from $5\nto $9" }];
  const claims = [
    { text: "It costs $5 to $9.", citations: [0], supported: true, doubts: [] },
    {
      text: "Or $7.",
      citations: [0],
      supported: false,
      doubts: [{ text: "$7", elsewhere: false }],
    },
  ];
  expect(withSources({ text: "It costs $5 to $9. Or $7.", claims, citations })).toBe(
    "It costs $5 to $9. [1] Or $7. [closest: 1] [“$7” not found in the documents]\n\n[1] lease.pdf, p. 2: “from $5 to $9”",
  );
});
