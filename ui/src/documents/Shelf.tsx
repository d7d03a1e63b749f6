import { FileText } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Filter } from "../controls/Filter";
import type { Document } from "../ipc/bindings";
import { openDocument } from "../viewer/place";
import { count } from "../words/quantities";
import { CaveatButton } from "./CaveatButton";
import { extent } from "./describe";
import { listed } from "./listing";

/** A longer list is narrowed by name instead. */
const LISTED = 200;
const FILTER_FROM = 9;

interface Props {
  label: string;
  documents: Document[];
  /** Said in place of an empty list. */
  empty: string;
  /** The button that ends a document's row. */
  action: (document: Document) => ReactNode;
  onOpen: () => void;
}

/** A dialog's list of documents, by name. */
export function Shelf({ label, documents, empty, action, onOpen }: Props) {
  const [filter, setFilter] = useState("");
  const matches = listed(documents, { filter, format: "", order: "Name" });
  const open = (document: Document) => {
    onOpen();
    openDocument(document);
  };
  return (
    <>
      {(documents.length >= FILTER_FROM || filter) && (
        <Filter label="Filter by name" value={filter} onChange={setFilter} />
      )}
      <div className="shelf">
        <ul aria-label={label}>
          {matches.slice(0, LISTED).map((document) => (
            <li key={document.id} className="shelf-row">
              <FileText aria-hidden />
              <button type="button" className="truncate" onClick={() => open(document)}>
                {document.file}
              </button>
              <CaveatButton document={document} />
              <span className="shelf-detail">{extent(document)}</span>
              {action(document)}
            </li>
          ))}
        </ul>
        {matches.length === 0 && (
          <p className="shelf-note">{filter ? "No name matches." : empty}</p>
        )}
        {matches.length > LISTED && (
          <p className="shelf-note">and {count(matches.length - LISTED, "more document")}</p>
        )}
      </div>
    </>
  );
}
