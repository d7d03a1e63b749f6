import type { Document } from "../ipc/types";
import { count, fileSize, pageList } from "../words/quantities";

export const extent = ({ pages, bytes }: Document) =>
  `${count(pages, "page")} · ${fileSize(bytes)}`;

export function unreadableWarning({ pages, unreadable }: Pick<Document, "pages" | "unreadable">) {
  if (unreadable.length === 0) return null;
  if (unreadable.length === pages) return "No page has text that can be read. It may be a scan.";
  return `No text could be read on ${pageList(unreadable)}.`;
}

/** The first thing to know of an import that did not go wholly well. The report has the rest. */
export const caveat = (document: Document) =>
  unreadableWarning(document) ?? document.warnings[0] ?? null;
