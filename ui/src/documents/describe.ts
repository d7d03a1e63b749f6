import type { Document } from "../ipc/bindings";
import { count, fileSize } from "../words/quantities";

export const extent = ({ pages, page_noun: noun, bytes }: Document) =>
  `${count(pages, noun)} · ${fileSize(bytes)}`;

/** Whether the file itself numbers its pages. Else Carrel cut them. */
export const isNumbered = ({ page_noun: noun }: Document) => noun !== "section";

/** The first thing to know of an import that did not go wholly well. The report has the rest. */
export const caveat = (document: Document) => document.warnings[0] ?? null;
