import { useEffect, useRef, useState } from "react";

const PACE_MS = 160;

/**
 * Something that grows, a few times a second. Drawing every token would take half a core from the
 * model on a machine with no graphics processor.
 */
export function usePaced<T>(latest: T): T {
  const [shown, setShown] = useState(latest);
  const shownAt = useRef(-Infinity);
  useEffect(() => {
    if (latest === shown) return;
    const show = () => {
      shownAt.current = performance.now();
      setShown(latest);
    };
    const wait = shownAt.current + PACE_MS - performance.now();
    const timer = setTimeout(show, Math.max(wait, 0));
    return () => clearTimeout(timer);
  }, [latest, shown]);
  return shown;
}
