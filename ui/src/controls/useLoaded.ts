import { useEffect, useState } from "react";
import { toError } from "../ipc/error";

interface Loaded<T> {
  value?: T;
  error?: string;
}

/**
 * The outcome of `load`, which must be memoized. The last outcome stays until the next arrives,
 * and one that was overtaken is dropped. `delay` lets typing or resizing settle first.
 */
export function useLoaded<T>(load: () => Promise<T>, delay = 0): Loaded<T> {
  const [loaded, setLoaded] = useState<Loaded<T>>({});
  useEffect(() => {
    let wanted = true;
    const settle = (outcome: Loaded<T>) => {
      if (wanted) setLoaded(outcome);
    };
    const timer = setTimeout(() => {
      load().then(
        (value) => settle({ value }),
        (thrown: unknown) => settle({ error: toError(thrown).message }),
      );
    }, delay);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [load, delay]);
  return loaded;
}
