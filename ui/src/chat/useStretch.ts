import { useLayoutEffect, useRef, useState, type RefObject } from "react";

/** In messages. Both are even, so that no exchange is parted. */
const STEP = 20;
const SPAN = 3 * STEP;
/** In pixels from either end of what is drawn. */
const NEAR = 800;

const stepBefore = (index: number) => Math.max(0, Math.floor(index / STEP) * STEP);

/**
 * The stretch of a long chat that is drawn, which moves as the user scrolls. It starts around the
 * message at `sought`, or with -1 at the end, and goes back to the end for each new `job`.
 */
export function useStretch(
  scroller: RefObject<HTMLElement | null>,
  length: number,
  sought: number,
  job: number | undefined,
) {
  const [moved, setMoved] = useState({
    start: sought < 0 ? Infinity : stepBefore(sought - STEP),
    job,
  });
  if (job !== undefined && job !== moved.job) setMoved({ start: Infinity, job });
  const last = stepBefore(length - SPAN + STEP);
  const start = Math.min(moved.start, last);
  const end = start === last ? length : start + SPAN;

  // WebKit doesn't keep the view in place by itself when content above it comes or goes.
  const anchor = useRef<{ element: Element; top: number }>(null);
  useLayoutEffect(() => {
    const { element, top = 0 } = anchor.current ?? {};
    anchor.current = null;
    if (element?.isConnected)
      scroller.current?.scrollBy(0, element.getBoundingClientRect().top - top);
  }, [start, scroller]);

  const onScroll = () => {
    if (!scroller.current) return;
    const { scrollTop, scrollHeight, clientHeight } = scroller.current;
    const upwards = scrollTop < NEAR && start > 0;
    if (!upwards && (scrollHeight - scrollTop - clientHeight > NEAR || end === length)) return;
    const element = Array.from(scroller.current.querySelectorAll("[data-message]")).at(
      upwards ? 0 : -1,
    );
    anchor.current = element ? { element, top: element.getBoundingClientRect().top } : null;
    const next = start + (upwards ? -STEP : STEP);
    setMoved({ ...moved, start: next >= last ? Infinity : next });
  };
  return { start, end, onScroll, toEnd: () => setMoved({ ...moved, start: Infinity }) };
}
