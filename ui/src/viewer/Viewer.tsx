import { FileDiff, Search, X, ZoomIn, ZoomOut } from "lucide-react";
import { useCallback, useEffect, useEffectEvent, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { isShortcut } from "../app/shortcuts";
import { IconButton } from "../controls/Button";
import { Busy } from "../controls/JobProgress";
import { isComposing } from "../controls/keys";
import { Note } from "../controls/Note";
import { useLoaded } from "../controls/useLoaded";
import { isNumbered } from "../documents/describe";
import { useLibrary } from "../documents/library";
import { commands, type Document } from "../ipc/bindings";
import { FindBar } from "./FindBar";
import type { Found } from "./matches";
import { OutlineButton } from "./OutlineButton";
import { Pager } from "./Pager";
import { Pages } from "./Pages";
import { goTo, leaveViewer, useViewer, type Place } from "./place";
import { SelectionActions } from "./SelectionActions";
import { useReadableZoom } from "./useReadableZoom";
import "./viewer.css";
import "./pages.css";

/** Multiples of the size that fits the pane's width. */
const ZOOMS = [0.5, 0.75, 1, 1.25, 1.5, 2, 3];

export function Viewer({ place }: { place: Place }) {
  const document = useLibrary((library) => library.find(({ id }) => id === place.document));
  // Nothing that was loaded holds for another reading.
  return <Reading key={`${place.document} ${document?.reading ?? 0}`} {...{ place, document }} />;
}

function Reading({ place, document }: { place: Place; document: Document | undefined }) {
  const visit = useViewer((viewer) => viewer.visit);
  const { value: outlines, error } = useLoaded(
    useCallback(() => commands.pageOutlines(place.document), [place.document]),
  );
  const [page, setPage] = useState(() => useViewer.getState().goal.page);
  const [chosenZoom, setZoom] = useState<number | null>(null);
  const [showsChanges, setShowsChanges] = useState(true);
  const [finding, setFinding] = useState(false);
  const [found, setFound] = useState<Found | null>(null);
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  const readableZoom = useReadableZoom(place, outlines, scroller);
  const zoom = chosenZoom ?? readableZoom;
  const pane = useRef<HTMLElement>(null);
  const findField = useRef<HTMLInputElement>(null);

  useEffect(() => {
    if (!useViewer.getState().isBeside) scroller?.focus();
  }, [scroller, visit]);

  const smaller = ZOOMS.findLast((step) => step < zoom);
  const larger = ZOOMS.find((step) => step > zoom);
  const startFinding = () => {
    flushSync(() => setFinding(true));
    findField.current?.focus();
    findField.current?.select();
  };
  const stopFinding = () => {
    setFinding(false);
    setFound(null);
    scroller?.focus();
  };

  const actionOf = (event: KeyboardEvent): (() => void) | undefined => {
    const { key, target } = event;
    if (isShortcut(event)) return key === "f" ? startFinding : undefined;
    if (!(target instanceof Node) || !pane.current?.contains(target) || isComposing(event)) return;
    if (key === "Escape") return finding ? stopFinding : leaveViewer;
    if (target instanceof HTMLInputElement) return;
    if (key === "-") return () => setZoom(smaller ?? zoom);
    if (key === "+" || key === "=") return () => setZoom(larger ?? zoom);
    if (key === "0") return () => setZoom(1);
    // The arrows belong to a selection, or scroll a page that the user has zoomed in on.
    if (event.shiftKey || (chosenZoom ?? 1) > 1) return;
    if (key === "ArrowLeft" && page > 1) return () => goTo({ page: page - 1 });
    if (key === "ArrowRight" && outlines?.[page]) return () => goTo({ page: page + 1 });
  };
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const action = actionOf(event);
    if (action) event.preventDefault();
    action?.();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKeyDown(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);

  const content = () => {
    if (!document) return <Note tone="warning">This document is no longer in Carrel.</Note>;
    if (error) return <Note tone="error">{error}</Note>;
    if (!outlines || !scroller)
      return (
        <div className="viewer-waiting" role="status" aria-label="Opening the document">
          <Busy />
        </div>
      );
    const { passage } = place;
    return <Pages {...{ scroller, document, outlines, passage, found, zoom }} onPage={setPage} />;
  };

  return (
    <aside ref={pane} className="viewer" aria-label="Document viewer">
      <header className="viewer-header">
        <h2 className="truncate" title={place.file}>
          {place.file}
        </h2>
        {document && outlines && (
          <>
            {isNumbered(document) && <Pager page={page} outlines={outlines} />}
            <div className="viewer-group">
              <OutlineButton document={document.id} page={page} />
              {outlines.some((outline) => outline.has_changes) && (
                <IconButton
                  icon={FileDiff}
                  label="Show tracked changes"
                  aria-pressed={showsChanges}
                  onClick={() => setShowsChanges(!showsChanges)}
                />
              )}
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
              <IconButton icon={Search} label="Find in this document" onClick={startFinding} />
            </div>
          </>
        )}
        <IconButton icon={X} label="Close the viewer" onClick={leaveViewer} />
      </header>
      {finding && document && (
        <FindBar
          ref={findField}
          document={document.id}
          page={page}
          found={found}
          onFound={setFound}
          onClose={stopFinding}
        />
      )}
      <div
        ref={setScroller}
        className="viewer-scroller"
        role="region"
        aria-label="Pages"
        tabIndex={0}
        data-changes={showsChanges}
        style={{ fontSize: `${zoom}rem` }}
      >
        {content()}
      </div>
      {scroller && document && (
        <SelectionActions scroller={scroller} document={{ ...document, file: place.file }} />
      )}
    </aside>
  );
}
