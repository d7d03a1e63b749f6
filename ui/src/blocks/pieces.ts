import type { TextRange } from "../ipc/bindings";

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
