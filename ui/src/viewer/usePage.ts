import { useCallback } from "react";
import { useLoaded } from "../controls/useLoaded";
import { commands, type Document, type Quoted } from "../ipc/bindings";
import { useNotes } from "../notes/notes";
import type { Goal } from "./place";

export interface PageProps {
  document: Document;
  page: number;
  label: string | null;
  /** It is from a file inside the document, which `label` names. */
  attached: boolean;
  width: number;
  height: number;
  /** The cited passage, if it is on this page. */
  passage: Quoted | null;
  /** What the user is looking for, if it is on this page. */
  query: string | null;
  /** The mark on this page that the viewer was sent to. */
  sought: Goal["mark"];
}

/** A page that is in view for less than this was flung past, and nothing is loaded for it. */
export const SETTLE_MS = 50;

/** A page's text and marks. Marks for an earlier passage or query are never given. */
export function usePage({ document: { id }, page, passage, query }: PageProps) {
  const { value: shown, error } = useLoaded(
    useCallback(
      async () => ({ passage, view: await commands.pageView(id, page, passage) }),
      [id, page, passage],
    ),
    SETTLE_MS,
  );
  const { value: found } = useLoaded(
    useCallback(
      async () => (query ? { query, matches: await commands.pageMatches(id, page, query) } : null),
      [id, page, query],
    ),
    SETTLE_MS,
  );
  const version = useNotes((notes) => notes.version);
  const { value: noted } = useLoaded(
    useCallback(
      async () => ({ version, notes: await commands.pageNotes(id, page) }),
      [id, page, version],
    ),
    SETTLE_MS,
  );
  return {
    notes: noted?.notes ?? [],
    view: shown?.view,
    quoted: passage !== null && shown?.passage === passage,
    matches: found?.query === query ? found.matches : [],
    error,
  };
}

export const unmarked = (passage: Quoted | null) =>
  `The passage could not be marked on this page. It reads: “${passage?.quote ?? ""}”`;
