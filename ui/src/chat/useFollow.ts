import { useCallback, useLayoutEffect, useRef, useState } from "react";

const NEAR_THE_END = 48;
/** How long after a key, wheel or touch a scroll is taken for its effect. */
const INPUT_MS = 1000;

/** Keeps growing content scrolled to its end, until the user scrolls up. A new `job` resumes it. */
export function useFollow(job: number | undefined, startsAtTheEnd: boolean) {
  const scroller = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const following = useRef(startsAtTheEnd);
  const lastTop = useRef(0);
  const inputAt = useRef(-Infinity);
  const [away, setAway] = useState(false);

  const toEnd = useCallback(() => {
    following.current = true;
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, []);

  const onScroll = () => {
    if (!scroller.current) return;
    const { scrollTop, scrollHeight, clientHeight } = scroller.current;
    const gap = scrollHeight - scrollTop - clientHeight;
    // Growth also opens a gap, and content that shrinks first also moves the view up a little.
    const isUsers =
      performance.now() - inputAt.current < INPUT_MS ||
      lastTop.current - scrollTop > clientHeight / 2;
    if (scrollTop < lastTop.current && gap > 2 && isUsers) following.current = false;
    else if (gap < NEAR_THE_END) following.current = true;
    lastTop.current = scrollTop;
    setAway(!following.current && gap >= NEAR_THE_END);
  };

  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => {
      if (following.current) toEnd();
      else scroller.current?.dispatchEvent(new Event("scroll"));
    });
    for (const element of [scroller.current, content.current])
      if (element) observer.observe(element);
    const onInput = () => (inputAt.current = performance.now());
    for (const kind of ["wheel", "keydown", "pointerdown", "touchmove", "focusin"])
      scroller.current?.addEventListener(kind, onInput, { passive: true });
    return () => observer.disconnect();
  }, [toEnd]);

  useLayoutEffect(() => {
    if (job !== undefined) toEnd();
  }, [job, toEnd]);

  return { scroller, content, away, onScroll, toEnd };
}
