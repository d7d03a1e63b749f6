import {
  useCallback,
  useEffect,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  type ReactNode,
} from "react";
import { flushSync } from "react-dom";
import { edgesOf, indexAt, offsetOf, positionAt, type Slot } from "./geometry";
import type { Goal } from "./place";

interface Props {
  scroller: HTMLElement;
  viewHeight: number;
  slots: Slot[];
  /** Whether all of the slots do. */
  reflows: boolean;
  goal: Goal;
  /** Hears which page the user is on. */
  onPage: (page: number) => void;
  children: (page: number, slot: Slot) => ReactNode;
}

/**
 * All pages in one scroll, of which only those near the view exist.
 *
 * The view is held on its goal, while pages load and change their heights around it, until the
 * user scrolls. From then on it is held on the line that the user has scrolled to.
 */
export function Strip({ scroller, viewHeight, slots, reflows, goal, onPage, children }: Props) {
  const [measured, measure] = useMeasuredHeights();
  const edges = useMemo(
    () => edgesOf(slots.map(({ height }, index) => measured.get(index + 1) ?? height)),
    [slots, measured],
  );
  const [scrolled, setScrolled] = useState<{ from: Goal; position: number } | null>(null);
  const position = scrolled?.from === goal ? scrolled.position : null;
  /** Tells the user's scrolling from the strip's own. */
  const lastScroll = useRef("");

  useLayoutEffect(() => {
    const onScroll = () => {
      if (scrollOf(scroller) === lastScroll.current) return;
      const position = positionAt(edges, scroller.scrollTop);
      flushSync(() => setScrolled({ from: goal, position }));
    };
    scroller.addEventListener("scroll", onScroll, { passive: true });
    return () => scroller.removeEventListener("scroll", onScroll);
  }, [scroller, edges, goal]);

  const width = useMemo(() => Math.max(...slots.map((slot) => slot.width)), [slots]);
  useLayoutEffect(() => {
    scroller.scrollTo({ left: (scroller.scrollWidth - scroller.clientWidth) / 2 });
  }, [scroller, width]);

  useLayoutEffect(() => {
    const hold = () => {
      const mark = position === null && scroller.querySelector("[data-sought='true']");
      const top = offsetOf(edges, position ?? goal.page - 1);
      const { scrollTop, clientHeight } = scroller;
      // While a mark is loading, or once it has gone, its page need only be in view.
      const arrived =
        position === null && goal.mark !== undefined
          ? top < scrollTop + clientHeight && scrollTop < offsetOf(edges, goal.page)
          : Math.abs(top - scrollTop) < 1;
      if (mark) bringIntoView(scroller, mark);
      else if (!arrived) scroller.scrollTo({ top });
      lastScroll.current = scrollOf(scroller);
    };
    hold();
    if (position !== null) return;
    const observer = new MutationObserver(hold);
    observer.observe(scroller, { subtree: true, childList: true });
    return () => observer.disconnect();
  }, [scroller, edges, goal, position]);

  const top = offsetOf(edges, position ?? goal.page - 1);
  const bottom = position === null ? offsetOf(edges, goal.page) : top + viewHeight;
  const first = indexAt(edges, top - viewHeight);
  const last = indexAt(edges, bottom + viewHeight);
  const length = edges.at(-1) ?? 0;

  // The page that is a third of the way down the view, but the first and last at either end.
  const line = top > 0 && bottom >= length ? length : top + Math.min(top, viewHeight / 3);
  const page = position === null ? goal.page : indexAt(edges, line) + 1;
  useEffect(() => onPage(page), [onPage, page]);

  return (
    <div
      className={reflows ? "strip strip-text" : "strip"}
      style={reflows ? { minHeight: length } : { minHeight: length, width }}
    >
      <div style={{ height: edges[first] }} />
      {slots.slice(first, last + 1).map((slot, offset) => {
        const page = first + offset + 1;
        const height = measured.get(page) ?? slot.height;
        return (
          <div key={page} ref={slot.reflows ? measure : null} className="slot" data-page={page}>
            {children(page, height === slot.height ? slot : { ...slot, height })}
          </div>
        );
      })}
    </div>
  );
}

/** On a page that is wider than the view, a passage is centred, or shown from its lines' starts. */
function bringIntoView(scroller: HTMLElement, first: Element) {
  first.scrollIntoView({ block: "center", inline: "nearest" });
  const marks = scroller.querySelectorAll(".page-image [data-sought='true']");
  const lines = Array.from(marks, (mark) => mark.getBoundingClientRect());
  if (lines.length === 0) return;
  const start = Math.min(...lines.map(({ left }) => left));
  const spare = scroller.clientWidth - (Math.max(...lines.map(({ right }) => right)) - start);
  scroller.scrollBy({
    left: start - scroller.getBoundingClientRect().left - Math.max(spare, 0) / 2,
  });
}

const scrollOf = ({ scrollTop, scrollLeft }: HTMLElement) => `${scrollTop} ${scrollLeft}`;

/** Heights by page, and the ref that has an element's height followed. */
function useMeasuredHeights() {
  const [heights, setHeights] = useState(new Map<number, number>());
  const [observer] = useState(
    () =>
      new ResizeObserver((entries) => {
        const changes = entries.map(({ target, contentRect }): [number, number] => [
          Number(target.getAttribute("data-page")),
          contentRect.height,
        ]);
        // At once, so that the view is put back before the frame is painted.
        flushSync(() => setHeights((heights) => new Map([...heights, ...changes])));
      }),
  );
  const measure = useCallback(
    (element: HTMLElement | null) => {
      if (!element) return;
      observer.observe(element);
      return () => observer.unobserve(element);
    },
    [observer],
  );
  return [heights, measure] as const;
}
