import { ChevronLeft, ChevronRight, X, ZoomIn, ZoomOut } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { IconButton } from "../controls/Button";
import { Note } from "../controls/Note";
import { useLibrary } from "../documents/library";
import { Page } from "./Page";
import { leaveViewer, turnTo, useViewer, type Place } from "./place";
import "./viewer.css";

/** Multiples of the size that fits the pane's width. */
const ZOOMS = [0.5, 0.75, 1, 1.25, 1.5, 2, 3];

export function Viewer({ place }: { place: Place }) {
  const { page, passage } = place;
  const visit = useViewer((viewer) => viewer.visit);
  const document = useLibrary((library) => library.find(({ id }) => id === place.document));
  const [zoom, setZoom] = useState(1);
  const pane = useRef<HTMLElement>(null);
  const scroller = useRef<HTMLDivElement>(null);

  useEffect(() => scroller.current?.focus(), [visit]);
  useEffect(() => scroller.current?.scrollTo(0, 0), [place.document, page]);

  const pages = document?.pages ?? 0;
  useEffect(() => {
    const element = pane.current;
    const onKeyDown = ({ key, target }: KeyboardEvent) => {
      if (key === "Escape") leaveViewer();
      // The arrows belong to the page number's caret, or scroll a page that is zoomed in.
      if (target instanceof HTMLInputElement || zoom > 1) return;
      if (key === "ArrowLeft" && page > 1) turnTo(page - 1);
      if (key === "ArrowRight" && page < pages) turnTo(page + 1);
    };
    element?.addEventListener("keydown", onKeyDown);
    return () => element?.removeEventListener("keydown", onKeyDown);
  }, [page, pages, zoom]);

  const smaller = ZOOMS.findLast((step) => step < zoom);
  const larger = ZOOMS.find((step) => step > zoom);
  return (
    <aside ref={pane} className="viewer" aria-label="Document viewer">
      <header className="viewer-header">
        <h2 className="truncate" title={place.file}>
          {place.file}
        </h2>
        {document && (
          <>
            <Pager page={page} pages={pages} />
            <div className="viewer-group">
              <IconButton
                icon={ZoomOut}
                label="Zoom out"
                aria-disabled={!smaller}
                onClick={() => setZoom(smaller ?? zoom)}
              />
              <IconButton
                icon={ZoomIn}
                label="Zoom in"
                aria-disabled={!larger}
                onClick={() => setZoom(larger ?? zoom)}
              />
            </div>
          </>
        )}
        <IconButton icon={X} label="Close the viewer" onClick={leaveViewer} />
      </header>
      <div
        ref={scroller}
        className="viewer-scroller"
        role="region"
        aria-label={`Page ${page}`}
        tabIndex={0}
      >
        {document ? (
          <Page
            key={`${visit} ${page}`}
            document={document}
            page={page}
            quote={passage?.page === page ? passage.quote : null}
            zoom={zoom}
          />
        ) : (
          <Note tone="warning">This document is no longer in Carrel.</Note>
        )}
      </div>
    </aside>
  );
}

// At either end the buttons are only marked as disabled, so that they keep the focus.
function Pager({ page, pages }: { page: number; pages: number }) {
  const [typed, setTyped] = useState<string | null>(null);
  const go = (to: number) => turnTo(Math.min(Math.max(to, 1), pages));
  const commit = () => {
    if (typed) go(Number(typed));
    setTyped(null);
  };
  return (
    <div className="viewer-group">
      <IconButton
        icon={ChevronLeft}
        label="Previous page"
        aria-disabled={page <= 1}
        onClick={() => go(page - 1)}
      />
      <input
        className="viewer-page-number"
        aria-label={`Go to a page, of ${pages}`}
        inputMode="numeric"
        autoComplete="off"
        value={typed ?? page}
        onChange={({ target }) => setTyped(target.value.replace(/\D/g, ""))}
        onFocus={({ target }) => target.select()}
        onBlur={commit}
        onKeyDown={({ key }) => {
          if (key === "Enter") commit();
        }}
      />
      <span className="viewer-pages" aria-hidden>
        / {pages}
      </span>
      <IconButton
        icon={ChevronRight}
        label="Next page"
        aria-disabled={page >= pages}
        onClick={() => go(page + 1)}
      />
    </div>
  );
}
