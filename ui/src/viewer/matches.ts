import type { MatchCount } from "../ipc/bindings";
import type { Goal } from "./place";

/** Matches are numbered from 0 through the whole document. */
export interface Found {
  query: string;
  counts: MatchCount[];
}

export const totalOf = (counts: MatchCount[]) => counts.reduce((sum, { count }) => sum + count, 0);

/** The first match on `page` or after it, or else the document's first. */
export function firstFrom(counts: MatchCount[], page: number): number {
  const before = totalOf(counts.filter((matches) => matches.page < page));
  return before < totalOf(counts) ? before : 0;
}

export function goalOf(counts: MatchCount[], index: number): Goal | null {
  let mark = index;
  for (const { page, count } of counts) {
    if (mark < count) return { page, mark };
    mark -= count;
  }
  return null;
}
