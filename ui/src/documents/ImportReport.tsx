import { Dialog } from "../controls/Dialog";
import { Note } from "../controls/Note";
import type { Document } from "../ipc/bindings";
import { count, pageList } from "../words/quantities";
import { extent } from "./describe";

export function ImportReport({ document, onClose }: { document: Document; onClose: () => void }) {
  const { file, pages, pages_read: read, ocr, blank, unreadable, partial, warnings } = document;
  const which = (numbers: number[]) => (numbers.length === 0 ? "none" : pageList(numbers));
  const facts = {
    Read: `${read.toLocaleString("en")} of ${count(pages, document.page_noun)}`,
    "Recognized from a picture (OCR)": which(ocr),
    Blank: which(blank),
    "Read only in part": which(partial),
    Unreadable: which(unreadable),
    ...(document.other_names.length > 0 && { "Also added as": document.other_names.join(", ") }),
  };
  return (
    <Dialog title="Import report" description={`${file} · ${extent(document)}`} onClose={onClose}>
      <dl className="report">
        {Object.entries(facts).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {warnings.map((warning, index) => (
        <Note key={index} tone="warning">
          {warning}
        </Note>
      ))}
    </Dialog>
  );
}
