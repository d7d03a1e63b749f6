import { memo, useCallback, useEffect, useRef, useState } from "react";
import { Note } from "../controls/Note";
import type { Highlight } from "../ipc/bindings";
import { pageImage } from "../ipc/pageImage";
import { toError } from "../ipc/error";
import { CommentPin } from "./CommentPin";
import { drawInTurn } from "./drawing";
import { CAPTION, percent } from "./geometry";
import { TableMenu } from "./TableMenu";
import { TextLayer } from "./TextLayer";
import { UnreadNote } from "./UnreadNote";
import { SETTLE_MS, unmarked, usePage, type PageProps } from "./usePage";

const WIDEST_IMAGE = 4000;

export const ImagePage = memo(function ImagePage(props: PageProps) {
  const { document, page, label, width, passage, sought } = props;
  const height = props.height - CAPTION;
  const { view, quoted, matches, notes, error: textError } = usePage(props);
  const image = view?.kind === "image" ? view : undefined;
  const { words = null, highlights = [], comments = [], tables = [] } = image ?? {};
  const own = notes.flatMap(
    ({
      place: {
        rects: [rect],
      },
      comment,
    }) => (rect && comment ? { text: `Your note: ${comment}`, is_cited: false, rect } : []),
  );
  const pins = [...comments, ...own];
  const frame = useRef<HTMLDivElement>(null);
  const [picture, setPicture] = useState<{ png?: Blob; error?: string }>({});

  // The last picture stays, stretched, until one of the new size arrives.
  const pixels = Math.min(Math.round(width * devicePixelRatio), WIDEST_IMAGE);
  useEffect(() => {
    let wanted = true;
    let withdraw: (() => void) | undefined;
    const draw = async () => {
      const drawn = await pageImage(document.id, page, pixels).then(
        (png) => ({ png }),
        (thrown: unknown) => ({ error: toError(thrown).message }),
      );
      if (wanted) setPicture(drawn);
    };
    const distance = () => distanceFromView(frame.current);
    const timer = setTimeout(() => (withdraw = drawInTurn({ distance, draw })), SETTLE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
      withdraw?.();
    };
  }, [document.id, page, pixels]);

  const { png, error = textError } = picture;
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
    <section className="page" style={{ width }} aria-label={`Page ${page}`}>
      <p className="page-caption" style={{ height: CAPTION }}>
        <span className="truncate">
          Page {page}
          {label && ` · printed as ${label}`}
        </span>
      </p>
      <div ref={frame} className="page-image" style={{ height }} aria-busy={!png && !error}>
        {png && <img ref={show} alt={`Page ${page} of ${document.file}`} draggable={false} />}
        {notes.map(({ place }, index) => (
          <Boxes key={index} rects={place.rects} look="noted" sought={false} />
        ))}
        {quoted && <Boxes rects={highlights} look="passage" sought={sought === "passage"} />}
        {matches.map(({ rects }, index) => (
          <Boxes
            key={index}
            rects={rects}
            look={sought === index ? "match-current" : "match"}
            sought={sought === index}
          />
        ))}
        {png && words && <TextLayer words={words} width={width} height={height} />}
        {tables.map(({ index, rect }) => (
          <div
            key={index}
            className="page-table"
            style={{ top: percent(rect.y), height: percent(rect.height) }}
          >
            <span style={{ left: percent(rect.x), width: percent(rect.width) }} />
            <TableMenu small {...{ document, page, index }} />
          </div>
        ))}
        {pins.map((comment, index) => (
          <CommentPin
            key={`${index} ${comment.is_cited}`}
            comment={comment}
            earlier={pins.slice(0, index)}
          />
        ))}
        <div className="page-notes">
          {error && <Note tone="error">{error}</Note>}
          {quoted && highlights.length === 0 && <Note>{unmarked(passage)}</Note>}
          <UnreadNote document={document} page={page} />
        </div>
        {quoted && <p className="unseen">The cited passage: {passage?.quote}</p>}
      </div>
    </section>
  );
});

function distanceFromView(element: Element | null): number {
  const { top = 0, bottom = 0 } = element?.getBoundingClientRect() ?? {};
  return Math.max(top - innerHeight / 2, innerHeight / 2 - bottom, 0);
}

function Boxes({ rects, look, sought }: { rects: Highlight[]; look: string; sought: boolean }) {
  return rects.map(({ x, y, width, height }, index) => (
    <mark
      key={index}
      className={look}
      data-sought={sought}
      style={{ left: percent(x), top: percent(y), width: percent(width), height: percent(height) }}
    />
  ));
}
