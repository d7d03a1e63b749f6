import type { Citation, Drawn, DrawnCell, Message } from "../ipc/bindings";

type Table = Extract<Drawn, { kind: "table" }>;

const tablesOf = ({ blocks }: Citation) => blocks.filter((block) => block.kind === "table");
const bodyOf = ({ rows, header_rows: headerRows }: Table) => rows.slice(headerRows);
/** Where a row ends on its page. Any of its cells may be one that reaches it from above. */
const placeOf = (row: DrawnCell[]) =>
  Math.max(0, ...row.map(({ runs }) => runs.at(-1)?.start ?? 0));

/** The rows that a reply cites: one passage for each table, which opens at its first cited row. */
export function citedRows({ wording, citations }: Pick<Message, "wording" | "citations">) {
  const tables = new Map<string, { citation: Citation; table: Table }>();
  const shown = new Set<string>();
  const cited = wording.marks.flatMap((mark) =>
    mark.citations.flatMap((at) => citations[at] ?? []),
  );
  for (const citation of cited) {
    const idOf = (row: DrawnCell[]) => `${citation.document} ${citation.page} ${placeOf(row)}`;
    for (const table of tablesOf(citation)) {
      // Each cell of a row may be cited by itself, and comes with all of the row.
      const ids = bodyOf(table).map(idOf);
      if (ids.every((id) => shown.has(id))) continue;
      for (const id of ids) shown.add(id);

      const header = table.rows.slice(0, table.header_rows);
      // With no header, nothing tells that two rows are of one table.
      const key = idOf(table.rows[0] ?? []);
      const first = tables.get(key) ?? { citation, table };
      const all = [...bodyOf(first.table), ...bodyOf(table)];
      const body = [...new Map(all.map((row) => [placeOf(row), row]))].sort(([a], [b]) => a - b);
      const rows = [...header, ...body.map(([, row]) => row)];
      // A cell that spans rows holds only for the rows that it came with.
      if (all.flat().every((cell) => cell.rows === 1) || !tables.has(key))
        tables.set(key, { citation: first.citation, table: { ...table, rows } });
      else tables.set(`${key} ${ids.join()}`, { citation, table });
    }
  }
  return [...tables.values()].map(({ citation, table }): Citation => ({
    ...citation,
    blocks: [table],
  }));
}

/** Less a table's header that the model was given apart: its rows are drawn under it anyway. */
export const withoutLoneHeaders = (passages: Citation[]) =>
  passages.filter(({ document, page, blocks: [only, second] }, index) => {
    const next = passages[index + 1];
    const isHeader = only?.kind === "table" && !second && bodyOf(only).length === 0;
    return !(isHeader && next?.document === document && next.page === page);
  });
