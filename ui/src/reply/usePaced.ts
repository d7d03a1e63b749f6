import { useEffect, useRef, useState } from "react";

const PACE_MS = 160;

/**
 * Growing text, a few times a second. Drawing every token would take half a core from the model on
 * a machine with no graphics processor.
 */
export function usePaced(text: string): string {
  const [shown, setShown] = useState(text);
  const shownAt = useRef(-Infinity);
  useEffect(() => {
    if (text === shown) return;
    const show = () => {
      shownAt.current = performance.now();
      setShown(text);
    };
    const wait = shownAt.current + PACE_MS - performance.now();
    const timer = setTimeout(show, Math.max(wait, 0));
    return () => clearTimeout(timer);
  }, [text, shown]);
  return shown;
}
