import { expect, test } from "vitest";
import { piecesOf } from "./pieces";

test("marks are clipped to a range, and the later of two that overlap shows", () => {
  const passage = { start: 0, end: 8 };
  const match = { start: 6, end: 10 };
  expect(piecesOf({ start: 4, end: 12 }, [passage, match])).toEqual([
    { start: 4, end: 6, mark: passage },
    { start: 6, end: 8, mark: match },
    { start: 8, end: 10, mark: match },
    { start: 10, end: 12, mark: undefined },
  ]);
});
