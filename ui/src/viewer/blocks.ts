import type { TextRange } from "../ipc/types";

export type Block =
  { kind: "heading" | "paragraph"; range: TextRange } | { kind: "table"; rows: TextRange[][] };

/** A bar between cells. One that follows an empty first cell starts its line. */
const CELL_BAR = /(?:^| )\|(?= |$)/g;

/**
 * A section's headings, paragraphs and tables, as ranges of its text, so that a highlight falls
 * on the same characters whatever is made of them.
 */
export function blocksOf(text: string, label: string | null): Block[] {
  return split(text, { start: 0, end: text.length }, /\n{2,}/g)
    .filter(({ start, end }) => end > start)
    .map((range): Block => {
      const rows = split(text, range, /\n/g).map((line) => split(text, line, CELL_BAR));
      const parted = rows.filter((cells) => cells.length > 1).length;
      if (rows.length > 1 && parted * 2 >= rows.length) return { kind: "table", rows };
      const heads = isLabel(text.slice(range.start, range.end), label);
      return { kind: heads ? "heading" : "paragraph", range };
    });
}

/** A long heading's label is cut short. */
function isLabel(text: string, label: string | null): boolean {
  const line = text.replace(/\s+/g, " ");
  return label?.endsWith("…") ? line.startsWith(label.slice(0, -1)) : line === label;
}

function split(text: string, { start, end }: TextRange, separator: RegExp): TextRange[] {
  const parts: TextRange[] = [];
  let from = start;
  for (const { index, 0: found } of text.slice(start, end).matchAll(separator)) {
    parts.push({ start: from, end: start + index });
    from = start + index + found.length;
  }
  return [...parts, { start: from, end }];
}

/** `range` cut where marks begin and end. Where they overlap, the later mark is given. */
export function piecesOf<Mark extends TextRange>(range: TextRange, marks: Mark[]) {
  const within = marks.filter(({ start, end }) => start < range.end && end > range.start);
  const inner = within.flatMap(({ start, end }) => [start, end]);
  const cuts = [...new Set(inner)].filter((at) => at > range.start && at < range.end);
  return [range.start, ...cuts.sort((a, b) => a - b)].map((start, index, starts) => ({
    start,
    end: starts[index + 1] ?? range.end,
    mark: within.findLast((mark) => mark.start <= start && start < mark.end),
  }));
}
