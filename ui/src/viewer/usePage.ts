import { useCallback } from "react";
import { useLoaded } from "../controls/useLoaded";
import type { Document } from "../ipc/types";
import { pageMatches, pageView } from "../ipc/viewer";
import type { Goal } from "./place";

export interface PageProps {
  document: Document;
  page: number;
  label: string | null;
  width: number;
  height: number;
  /** The cited passage, if it is on this page. */
  quote: string | null;
  /** What the user is looking for, if it is on this page. */
  query: string | null;
  /** The mark on this page that the viewer was sent to. */
  sought: Goal["mark"];
}

/** A page that is in view for less than this was flung past, and nothing is loaded for it. */
export const SETTLE_MS = 50;

/** A page's text and marks. Marks for an earlier quote or query are never given. */
export function usePage({ document: { id }, page, quote, query }: PageProps) {
  const { value: shown, error } = useLoaded(
    useCallback(async () => ({ quote, view: await pageView(id, page, quote) }), [id, page, quote]),
    SETTLE_MS,
  );
  const { value: found } = useLoaded(
    useCallback(
      async () => (query ? { query, matches: await pageMatches(id, page, query) } : null),
      [id, page, query],
    ),
    SETTLE_MS,
  );
  return {
    view: shown?.view,
    quoted: quote !== null && shown?.quote === quote,
    matches: found?.query === query ? found.matches : [],
    error,
  };
}

export const UNREADABLE = "No text could be read here, so answers leave it out.";

export const unmarked = (quote: string | null) =>
  `The passage could not be marked on this page. It reads: “${quote ?? ""}”`;
