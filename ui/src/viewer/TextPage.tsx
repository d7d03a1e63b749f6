import { memo } from "react";
import { Note } from "../controls/Note";
import type { TextRange } from "../ipc/types";
import { blocksOf, piecesOf, type Block } from "./blocks";
import { unmarked, UNREADABLE, usePage, type PageProps } from "./usePage";

interface Mark extends TextRange {
  look: string;
  sought: boolean;
}

/** A section, slide or sheet in the reading view. */
export const TextPage = memo(function TextPage(props: PageProps) {
  const { document, page, label, height, quote, sought } = props;
  const { view, quoted, matches, error } = usePage(props);
  if (error) return <Note tone="error">{error}</Note>;
  if (view?.kind !== "text") return <div style={{ height }} aria-busy />;

  const { text, highlight } = view;
  const marks = matches.map(({ range }, index): Mark => {
    const current = sought === index;
    return { ...range, look: current ? "match-current" : "match", sought: current };
  });
  if (quoted && highlight)
    marks.unshift({ ...highlight, look: "passage", sought: sought === "passage" });
  const show = (range: TextRange) =>
    piecesOf(range, marks).map(({ start, end, mark }) =>
      mark ? (
        <mark key={start} className={mark.look} data-sought={mark.sought}>
          {text.slice(start, end)}
        </mark>
      ) : (
        text.slice(start, end)
      ),
    );

  const isCode = document.format === "code";
  const blocks = isCode ? [] : blocksOf(text, label);
  const headed = blocks.some(({ kind }) => kind === "heading");
  const showBlock = (block: Block, index: number) => {
    if (block.kind !== "table") {
      const Tag = block.kind === "heading" ? "h3" : "p";
      return (
        <Tag key={index} dir="auto">
          {show(block.range)}
        </Tag>
      );
    }
    const columns = Math.max(...block.rows.map((cells) => cells.length));
    return (
      <div key={index} className="page-table">
        <table dir="auto">
          <tbody>
            {block.rows.map((cells, row) => (
              <tr key={row}>
                {cells.map((cell, column) => (
                  <td key={column} data-figure={isFigure(text.slice(cell.start, cell.end))}>
                    {show(cell)}
                  </td>
                ))}
                {cells.length < columns && <td colSpan={columns - cells.length} />}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    );
  };

  return (
    <section className="page-text" aria-label={label ?? `Page ${page}`}>
      <p className="page-caption">
        {!headed && label && <span className="truncate">{label}</span>}
        <span className="page-rule" />
        <span>p. {page}</span>
      </p>
      {quoted && !highlight && <Note>{unmarked(quote)}</Note>}
      {document.unreadable.includes(page) && <Note tone="warning">{UNREADABLE}</Note>}
      {isCode ? <pre>{show({ start: 0, end: text.length })}</pre> : blocks.map(showBlock)}
    </section>
  );
});

const isFigure = (cell: string) => /\d/.test(cell) && !/\p{L}/u.test(cell);
