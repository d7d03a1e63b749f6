import { expect, test } from "vitest";
import type { Citation, Wording } from "../ipc/bindings";
import { citedRows, withoutLoneHeaders } from "./rows";

/** Each row has one cell, whose text is where it starts. The first is the header. */
const cite = (...starts: number[]) =>
  ({
    document: "d",
    page: 1,
    blocks: [
      {
        kind: "table",
        unit: null,
        header_rows: 1,
        rows: starts.map((start) => [
          {
            runs: [{ start, text: `${start}`, standing: null, change: null }],
            columns: 1,
            rows: 1,
            is_figure: true,
          },
        ]),
      },
    ],
  }) as Citation;

test("the rows that are cited of one table stand under one header, once each and in order", () => {
  const citations = [cite(0, 30), cite(0, 10, 30), cite(50, 60), cite(70), cite(80, 90)];
  const wording = { marks: [{ citations: [0, 1, 2, 3] }] } as Wording;
  expect(citedRows({ wording, citations })).toEqual([cite(0, 10, 30), cite(50, 60)]);
});

test("a header is left out only where its rows follow", () => {
  expect(withoutLoneHeaders([cite(0), cite(0, 30), cite(50)])).toEqual([cite(0, 30), cite(50)]);
});

test("a row is shown once however many of its cells are cited, under a cell that spans rows too", () => {
  const cell = (quote: string, row: number): Citation => {
    const citation = { ...cite(0, row), quote };
    for (const table of citation.blocks.filter((block) => block.kind === "table"))
      for (const one of table.rows[1] ?? []) one.rows = 2;
    return citation;
  };
  const citations = [cell("200", 10), cell("300", 10), cell("200", 30), cell("5", 30)];
  const wording = { marks: [{ citations: [0, 1] }, { citations: [2, 3, 0] }] } as Wording;
  expect(citedRows({ wording, citations })).toEqual([cell("200", 10), cell("200", 30)]);
});
