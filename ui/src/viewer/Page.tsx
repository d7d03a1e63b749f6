import { useCallback, useEffect, useRef, useState } from "react";
import { Busy } from "../controls/JobProgress";
import { Note } from "../controls/Note";
import { useLoaded } from "../controls/useLoaded";
import { pageImage, pageView } from "../ipc/commands";
import type { Document, Highlight } from "../ipc/types";

interface Props {
  document: Document;
  page: number;
  quote: string | null;
  zoom: number;
}

export function Page({ document, page, quote, zoom }: Props) {
  const { id } = document;
  const { value: view, error } = useLoaded(
    useCallback(() => pageView(id, page, quote), [id, page, quote]),
  );
  const highlight = useRef<HTMLElement>(null);
  useEffect(
    () => highlight.current?.scrollIntoView({ block: "center", inline: "nearest" }),
    [view, zoom],
  );

  if (error) return <Note tone="error">{error}</Note>;
  if (!view) return <Waiting />;

  const marked = view.kind === "text" ? view.highlight !== "" : view.highlights.length > 0;
  return (
    <>
      {quote && !marked && (
        <Note>The passage could not be marked on this page. It reads: “{quote}”</Note>
      )}
      {document.unreadable.includes(page) && (
        <Note tone="warning">No text could be read on this page, so answers leave it out.</Note>
      )}
      {view.kind === "text" ? (
        <div className="page page-text" dir="auto" style={{ fontSize: `${zoom}rem` }}>
          {view.before}
          {marked && <mark ref={highlight}>{view.highlight}</mark>}
          {view.after}
        </div>
      ) : (
        <div
          className="page page-image"
          style={{ width: percent(zoom), aspectRatio: view.width / view.height }}
        >
          <Picture document={document} page={page} />
          {view.highlights.map((box, index) => (
            <mark key={index} ref={index === 0 ? highlight : null} style={position(box)}>
              {index === 0 && <span className="unseen">{quote}</span>}
            </mark>
          ))}
        </div>
      )}
    </>
  );
}

const percent = (fraction: number) => `${fraction * 100}%`;

function position({ x, y, width, height }: Highlight) {
  return { left: percent(x), top: percent(y), width: percent(width), height: percent(height) };
}

function Waiting() {
  return (
    <div className="page-waiting" role="status" aria-label="Loading the page">
      <Busy />
    </div>
  );
}

const WIDEST_IMAGE = 4000;

/** The page drawn at the size that it has on screen, and again when that size settles anew. */
function Picture({ document: { id, file }, page }: Pick<Props, "document" | "page">) {
  const [width, setWidth] = useState(0);
  const measure = useCallback((frame: HTMLDivElement) => {
    const observer = new ResizeObserver(() => {
      setWidth(Math.min(Math.round(frame.clientWidth * devicePixelRatio), WIDEST_IMAGE));
    });
    observer.observe(frame);
    return () => observer.disconnect();
  }, []);

  const load = useCallback(
    async () => (width > 0 ? pageImage(id, page, width) : null),
    [id, page, width],
  );
  const { value: png, error } = useLoaded(load, 80);
  const show = useCallback(
    (image: HTMLImageElement) => {
      if (!png) return;
      const url = URL.createObjectURL(png);
      image.src = url;
      return () => URL.revokeObjectURL(url);
    },
    [png],
  );

  return (
    <div ref={measure} className="page-picture">
      {png && <img ref={show} alt={`Page ${page} of ${file}`} draggable={false} />}
      {error ? <Note tone="error">{error}</Note> : !png && <Waiting />}
    </div>
  );
}
