import { expect, test } from "vitest";
import type { TextRange } from "../ipc/types";
import { blocksOf, piecesOf } from "./blocks";

function read(text: string, label: string | null = null) {
  const cut = ({ start, end }: TextRange) => text.slice(start, end).trim();
  return blocksOf(text, label).map((block) =>
    block.kind === "table"
      ? block.rows.map((cells) => cells.map(cut))
      : `${block.kind}: ${cut(block.range)}`,
  );
}

test("the block that gave the section its label is its heading", () => {
  expect(read("Rent\n\nIt is due.\n• monthly", "Rent")).toEqual([
    "heading: Rent",
    "paragraph: It is due.\n• monthly",
  ]);
  expect(read("A very long heading", "A very…")).toEqual(["heading: A very long heading"]);
});

test("rows make a table, with its empty cells in their columns", () => {
  expect(read("| 2024 | 2025\nRent |  | 900\nTotal")).toEqual([
    [["", "2024", "2025"], ["Rent", "", "900"], ["Total"]],
  ]);
});

test("a lone line with bars is no table, and an empty section has no blocks", () => {
  expect(read("Home | About")).toEqual(["paragraph: Home | About"]);
  expect(read("")).toEqual([]);
});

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
