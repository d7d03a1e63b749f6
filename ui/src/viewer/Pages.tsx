import { useLayoutEffect, useMemo, useState } from "react";
import type { Document, PageOutline } from "../ipc/bindings";
import { imageSlots, MARGINS, textSlots } from "./geometry";
import { ImagePage } from "./ImagePage";
import type { Found } from "./matches";
import { useViewer, type Place } from "./place";
import { Strip } from "./Strip";
import { TextPage } from "./TextPage";

interface Props {
  scroller: HTMLElement;
  document: Document;
  outlines: PageOutline[];
  passage: Place["passage"];
  found: Found | null;
  zoom: number;
  onPage: (page: number) => void;
}

/** The document as pictures of its pages or, if it has none, as a reading view. */
export function Pages({ scroller, document, outlines, passage, found, zoom, onPage }: Props) {
  const goal = useViewer((viewer) => viewer.goal);
  const [{ width, height }, setView] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() =>
      setView({ width: scroller.clientWidth - MARGINS, height: scroller.clientHeight }),
    );
    observer.observe(scroller);
    return () => observer.disconnect();
  }, [scroller]);

  const reflows = useMemo(() => outlines.every(({ size }) => size === null), [outlines]);
  const slots = useMemo(
    () => (reflows ? textSlots : imageSlots)(outlines, width, zoom),
    [reflows, outlines, width, zoom],
  );
  const matched = useMemo(() => new Set(found?.counts.map(({ page }) => page)), [found]);

  if (width <= 0) return null;
  return (
    <Strip {...{ scroller, slots, reflows, goal, onPage }} viewHeight={height}>
      {(page, slot) => {
        const Page = slot.reflows ? TextPage : ImagePage;
        return (
          <Page
            width={slot.width}
            height={slot.height}
            document={document}
            page={page}
            label={outlines[page - 1]?.label ?? null}
            attached={outlines[page - 1]?.is_attached ?? false}
            passage={passage?.page === page ? passage : null}
            query={found && matched.has(page) ? found.query : null}
            sought={goal.page === page ? goal.mark : undefined}
          />
        );
      }}
    </Strip>
  );
}
