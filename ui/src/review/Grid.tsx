import {
  memo,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
  type KeyboardEvent,
  type Ref,
} from "react";
import { isShortcut } from "../app/shortcuts";
import type { Review, ReviewColumn, ReviewLine } from "../ipc/bindings";
import { openDocument } from "../viewer/place";
import { CellSummary } from "./CellSummary";
import { ColumnHeader, DocumentHeader } from "./ColumnHeader";
import { KINDS } from "./kinds";
import type { CellPlace, View } from "./view";

/** In rem, as in review.css. Rows are all alike, so only those in view need drawing. */
const ROW = 3.75;
const NAMES = 12;
/** So many rows are drawn beyond each edge, and the stretch moves by so many. */
const SPARE = 6;

interface Props {
  ref: Ref<HTMLTableElement>;
  review: Review;
  rows: ReviewLine[];
  view: View;
  selected: CellPlace | null;
  onView: (view: View) => void;
  onSelect: (place: CellPlace | null) => void;
  /** What the keys besides the arrows do, by their names in lower case. */
  keys: Record<string, (() => void) | undefined>;
}

const cellId = ({ row, column }: CellPlace) => `cell-${row}-${column}`;
const rem = () => parseFloat(getComputedStyle(document.documentElement).fontSize);

export function Grid({ ref, review, rows, view, selected, onView, onSelect, keys }: Props) {
  const { columns } = review;
  const scroller = useRef<HTMLDivElement>(null);
  const [[top, fitting], setStretch] = useState([0, 20]);
  const measure = () => {
    const { scrollTop = 0, clientHeight = 0 } = scroller.current ?? {};
    const first = Math.floor(scrollTop / (ROW * rem()) / SPARE) * SPARE;
    const count = Math.ceil(clientHeight / (ROW * rem()));
    setStretch((old) => (old[0] === first && old[1] === count ? old : [first, count]));
  };
  useEffect(() => {
    const observer = new ResizeObserver(measure);
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, []);

  const y = rows.findIndex(({ id }) => id === selected?.row);
  const x = columns.findIndex(({ id }) => id === selected?.column);
  const widths = columns.map(({ type }) => KINDS[type].width);
  const left = widths.slice(0, Math.max(x, 0)).reduce((sum, width) => sum + width, 0);
  const width = widths[x] ?? 0;
  useLayoutEffect(() => {
    const box = scroller.current;
    if (!box || y < 0 || width === 0) return;
    const reveal = () => {
      const [unit, header] = [rem(), box.querySelector("thead")?.clientHeight ?? 0];
      const lowest = (y + 1) * ROW * unit + header - box.clientHeight;
      box.scrollTop = Math.min(Math.max(box.scrollTop, lowest), y * ROW * unit);
      const least = (NAMES + left + width) * unit - box.clientWidth;
      box.scrollLeft = Math.min(Math.max(box.scrollLeft, least), left * unit);
    };
    // The cell's panel and its page take room as they come.
    const observer = new ResizeObserver(reveal);
    observer.observe(box);
    return () => observer.disconnect();
  }, [y, left, width]);

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.target !== event.currentTarget || isShortcut(event.nativeEvent) || event.altKey)
      return;
    const move = (down: number, right: number) => () => {
      const within = (at: number, length: number) => Math.max(0, Math.min(at, length - 1));
      const row = rows[y < 0 ? 0 : within(y + down, rows.length)];
      const column = columns[x < 0 ? 0 : within(x + right, columns.length)];
      if (row && column) onSelect({ row: row.id, column: column.id });
    };
    const all: Record<string, (() => void) | undefined> = {
      arrowup: move(-1, 0),
      arrowdown: move(1, 0),
      arrowleft: move(0, -1),
      arrowright: move(0, 1),
      pageup: move(1 - fitting, 0),
      pagedown: move(fitting - 1, 0),
      home: move(-Infinity, 0),
      end: move(Infinity, 0),
      escape: () => onSelect(null),
      ...keys,
    };
    const action = all[event.key.toLowerCase()];
    if (action) event.preventDefault();
    action?.();
  };

  const first = Math.max(0, Math.min(top - SPARE, rows.length - fitting));
  const drawn = rows.slice(first, top + fitting + 2 * SPARE);
  const gap = (count: number) =>
    count > 0 && <tr aria-hidden style={{ height: `${count * ROW}rem` }} />;
  const isDrawn = selected && x >= 0 && y >= first && y < first + drawn.length;
  return (
    <div ref={scroller} className="review-scroller" onScroll={measure}>
      <table
        ref={ref}
        role="grid"
        tabIndex={0}
        aria-label="Answers"
        aria-rowcount={rows.length + 1}
        aria-activedescendant={isDrawn ? cellId(selected) : undefined}
        style={{ width: `${widths.reduce((sum, one) => sum + one, NAMES)}rem` }}
        onKeyDown={onKeyDown}
      >
        <colgroup>
          {[NAMES, ...widths].map((one, at) => (
            <col key={at} style={{ width: `${one}rem` }} />
          ))}
        </colgroup>
        <thead>
          <tr aria-rowindex={1}>
            <DocumentHeader view={view} onView={onView} />
            {columns.map((column, at) => (
              <ColumnHeader key={column.id} {...{ review, column, at, view, onView }} />
            ))}
          </tr>
        </thead>
        <tbody>
          {gap(first)}
          {drawn.map((line, at) => (
            <Row
              key={line.id}
              {...{ line, columns, onSelect }}
              index={first + at}
              selected={line.id === selected?.row ? selected.column : null}
            />
          ))}
          {gap(rows.length - first - drawn.length)}
        </tbody>
      </table>
      {rows.length === 0 && (
        <p className="review-empty">
          {review.rows.length > 0 ? "No row matches." : "Drop documents here to give each a row."}
        </p>
      )}
    </div>
  );
}

interface RowProps {
  line: ReviewLine;
  columns: ReviewColumn[];
  index: number;
  /** The id of the column whose cell is selected. */
  selected: number | null;
  onSelect: (place: CellPlace) => void;
}

const Row = memo(function Row({ line, columns, index, selected, onSelect }: RowProps) {
  const { id: row, document, file, cells } = line;
  return (
    <tr aria-rowindex={index + 2}>
      <th scope="row">
        <button
          type="button"
          tabIndex={-1}
          title={file}
          onClick={() => openDocument({ id: document, file })}
        >
          {file}
        </button>
      </th>
      {cells.map((cell, at) => {
        const place = { row, column: columns[at]?.id ?? -1 };
        return (
          <td
            key={place.column}
            id={cellId(place)}
            role="gridcell"
            aria-selected={place.column === selected}
            data-doubtful={cell.is_doubtful}
            onClick={() => onSelect(place)}
          >
            <CellSummary cell={cell} />
          </td>
        );
      })}
    </tr>
  );
});
