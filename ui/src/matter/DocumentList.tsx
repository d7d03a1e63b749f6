import { FileText } from "lucide-react";
import { useLayoutEffect, useMemo, useRef, useState, type ReactNode } from "react";
import { Choice } from "../controls/Choice";
import { Filter } from "../controls/Filter";
import type { MenuItem } from "../controls/Menu";
import { CaveatButton } from "../documents/CaveatButton";
import { extent } from "../documents/describe";
import { DocumentMenu, showEarlierChanges } from "../documents/DocumentMenu";
import { listed, ORDER_NAMES, type Listing } from "../documents/listing";
import type { Document } from "../ipc/bindings";
import { openDocument } from "../viewer/place";
import "./matter.css";

/** In pixels. Only the rows in view exist, and so many more on each side for the Tab key. */
const ROW = 44;
const SPARE = 8;

const day = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium" });

interface Props {
  documents: Document[];
  /** Said in place of an empty list. */
  empty: string;
  /** The buttons that end its row of tools. */
  tools: ReactNode;
  itemsFor?: (document: Document) => MenuItem[];
}

export function DocumentList({ documents, empty, tools, itemsFor }: Props) {
  const [listing, setListing] = useState<Listing>({ filter: "", format: "", order: "Name" });
  const [topRow, setTopRow] = useState(0);
  const scroller = useRef<HTMLDivElement>(null);
  const shown = useMemo(() => listed(documents, listing), [documents, listing]);
  const formats = useMemo(
    () => [...new Set(documents.map(({ format }) => format))].sort(),
    [documents],
  );
  useLayoutEffect(() => scroller.current?.scrollTo({ top: 0 }), [listing]);

  const first = Math.max(Math.min(topRow, shown.length) - SPARE, 0);
  const rows = shown.slice(first, topRow + Math.ceil(screen.height / ROW) + SPARE);
  const change = (part: Partial<Listing>) => setListing({ ...listing, ...part });
  return (
    <>
      <div className="pane-tools">
        <Filter
          label="Filter by name"
          value={listing.filter}
          onChange={(filter) => change({ filter })}
        />
        {(formats.length > 1 || listing.format) && (
          <Choice
            label="Type"
            value={listing.format}
            among={["", ...formats]}
            inWords={(format) => format.toUpperCase() || "All"}
            onChange={(format) => change({ format })}
          />
        )}
        <Choice
          label="Sort"
          value={listing.order}
          among={ORDER_NAMES}
          inWords={String}
          onChange={(order) => change({ order })}
        />
        {tools}
      </div>
      <div
        ref={scroller}
        className="pane-body"
        onScroll={({ currentTarget }) => setTopRow(Math.floor(currentTarget.scrollTop / ROW))}
      >
        {shown.length === 0 && (
          <p className="pane-empty" role="status">
            {documents.length > 0 ? "No document matches." : empty}
          </p>
        )}
        <ul
          className="listing"
          aria-label="List of documents"
          style={{ height: shown.length * ROW, paddingTop: first * ROW }}
        >
          {rows.map((document, offset) => (
            <li
              key={document.id}
              style={{ height: ROW }}
              aria-posinset={first + offset + 1}
              aria-setsize={shown.length}
            >
              <button type="button" className="listing-main" onClick={() => openDocument(document)}>
                <FileText aria-hidden />
                <span className="truncate">{document.file}</span>
              </button>
              {document.earlier && (
                <button
                  type="button"
                  className="badge"
                  onClick={() => showEarlierChanges(document)}
                >
                  What changed
                </button>
              )}
              <CaveatButton document={document} />
              <span className="listing-detail">{extent(document)}</span>
              <span className="listing-detail listing-day">
                {day.format(document.added_at * 1000)}
              </span>
              <DocumentMenu document={document} first={itemsFor?.(document)} />
            </li>
          ))}
        </ul>
      </div>
    </>
  );
}
