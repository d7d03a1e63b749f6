import { Note } from "../controls/Note";
import type { Document } from "../ipc/bindings";

/** Says so, if some or all of a page could not be read. */
export function UnreadNote({ document, page }: { document: Document; page: number }) {
  if (document.unreadable.includes(page))
    return <Note tone="warning">No text could be read here, so answers leave it out.</Note>;
  return (
    document.partial.includes(page) && (
      <Note tone="warning">Some text here could not be read, so answers may miss it.</Note>
    )
  );
}
