import { useCallback, useLayoutEffect, useRef, useState } from "react";

const NEAR_THE_END = 48;

/** Keeps growing content scrolled to its end, until the user scrolls up. A new `job` resumes it. */
export function useFollow(job: string | undefined, startsAtTheEnd: boolean) {
  const scroller = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const following = useRef(startsAtTheEnd);
  const lastTop = useRef(0);
  const [away, setAway] = useState(false);

  const toEnd = useCallback(() => {
    following.current = true;
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, []);

  const onScroll = () => {
    if (!scroller.current) return;
    const { scrollTop, scrollHeight, clientHeight } = scroller.current;
    const gap = scrollHeight - scrollTop - clientHeight;
    // Only a move upwards is the user's: growth alone also opens a gap.
    if (scrollTop < lastTop.current && gap > 2) following.current = false;
    else if (gap < NEAR_THE_END) following.current = true;
    lastTop.current = scrollTop;
    setAway(!following.current && gap >= NEAR_THE_END);
  };

  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => {
      if (following.current) toEnd();
    });
    for (const element of [scroller.current, content.current])
      if (element) observer.observe(element);
    return () => observer.disconnect();
  }, [toEnd]);

  useLayoutEffect(() => {
    if (job !== undefined) toEnd();
  }, [job, toEnd]);

  return { scroller, content, away, onScroll, toEnd };
}
