import { Fragment, type ReactNode } from "react";
import type { Change, Drawn, DrawnCell, Run, Standing, TextRange } from "../ipc/bindings";
import { piecesOf } from "./pieces";
import "./blocks.css";

/** A stretch of the page's text to highlight. `look` is its class. */
export interface Highlighted extends TextRange {
  look: string;
  /** Whether the viewer was sent to it. */
  sought: boolean;
  title?: string;
}

/** In characters. */
const WIDE_CELL = 20;

const STANDINGS: Record<Standing, string> = {
  struck: "Struck out in the document, so answers leave it out",
  hidden: "Hidden in the document, so answers leave it out",
  doubtful: "This may have been misread",
};

interface Props {
  blocks: Drawn[];
  marks?: Highlighted[];
  /** What stands above a table. Its index counts the tables of `blocks`. */
  aboveTable?: (index: number) => ReactNode;
}

/** A document's text, as core has laid it out. */
export function Blocks({ blocks, marks = [], aboveTable }: Props) {
  const tables = blocks.filter((block) => block.kind === "table");
  return blocks.map((block, index) =>
    block.kind === "table" ? (
      <Fragment key={index}>
        {aboveTable?.(tables.indexOf(block))}
        <Table table={block} marks={marks} />
      </Fragment>
    ) : (
      <Text key={index} block={block} marks={marks} />
    ),
  );
}

function Text(props: { block: Extract<Drawn, { kind: "text" }>; marks: Highlighted[] }) {
  const { look, level, marker, runs, time } = props.block;
  const isDeleted = [...marker, ...runs].every(({ change }) => change?.is_deletion);
  const Tag = look === "heading" ? "h3" : look === "code" ? "pre" : "p";
  return (
    <Tag
      className="block"
      data-look={look}
      data-level={level}
      data-time={time}
      data-deleted={isDeleted}
      dir="auto"
    >
      {marker.length > 0 && (
        <span className="block-marker">
          <Runs runs={marker} marks={props.marks} />{" "}
        </span>
      )}
      <span>
        <Runs runs={runs} marks={props.marks} />
      </span>
    </Tag>
  );
}

function Table(props: { table: Extract<Drawn, { kind: "table" }>; marks: Highlighted[] }) {
  const { unit, header_rows: headerRows, rows } = props.table;
  const cell = ({ runs, columns, rows, is_figure }: DrawnCell, key: number, heads: boolean) => {
    const Tag = heads && runs.length > 0 ? "th" : "td";
    // In a table that has to scroll anyway, words would be squeezed to one a line.
    const letters = runs.reduce((sum, { text }) => sum + text.length, 0);
    const minWidth = `${Math.min(letters * (heads ? 0.3 : 0.7), WIDE_CELL)}ch`;
    return (
      <Tag key={key} colSpan={columns} rowSpan={rows} data-figure={is_figure} style={{ minWidth }}>
        <Runs runs={runs} marks={props.marks} />
      </Tag>
    );
  };
  // One body, because a cell can't reach from a table's head into its body.
  return (
    <div className="block-table" role="region" aria-label="Table" tabIndex={0}>
      <table dir="auto">
        {unit && <caption>{unit}</caption>}
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row} data-header={row < headerRows}>
              {cells.map((one, column) => cell(one, column, row < headerRows))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Runs({ runs, marks }: { runs: Run[]; marks: Highlighted[] }) {
  return runs.map(({ start: from, text, standing, change }, key) => {
    if (change?.is_deletion)
      return (
        <del key={key} data-change="deleted" title={byAuthor("Deleted", change)}>
          {text}
        </del>
      );
    const pieces = piecesOf({ start: from, end: from + text.length }, marks).map(
      ({ start, end, mark }) => {
        const letters = text.slice(start - from, end - from);
        if (!mark) return letters;
        return (
          <mark key={start} className={mark.look} data-sought={mark.sought} title={mark.title}>
            {letters}
          </mark>
        );
      },
    );
    const content = change ? (
      <ins data-change="inserted" title={byAuthor("Inserted", change)}>
        {pieces}
      </ins>
    ) : (
      pieces
    );
    if (!standing) return <Fragment key={key}>{content}</Fragment>;
    const Tag = standing === "struck" ? "del" : "span";
    return (
      <Tag key={key} data-standing={standing} title={STANDINGS[standing]}>
        {content}
      </Tag>
    );
  });
}

const byAuthor = (done: string, { author }: Change) =>
  `${done}${author ? ` by ${author}` : ""}, as a tracked change`;
