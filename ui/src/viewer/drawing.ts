/** Each picture takes a worker process, and the model needs the processor too. */
const AT_ONCE = 2;

interface Drawing {
  /** From the view, now. The nearest is drawn first. */
  distance: () => number;
  /** Must not reject. */
  draw: () => Promise<void>;
}

const waiting = new Set<Drawing>();
let running = 0;

/** Gives a function that withdraws the drawing, if it has not begun. */
export function drawInTurn(drawing: Drawing): () => void {
  waiting.add(drawing);
  // Not at once, so that the pages of one view are all waiting when the nearest is chosen.
  setTimeout(drawNext);
  return () => void waiting.delete(drawing);
}

function drawNext() {
  if (running >= AT_ONCE) return;
  const [nearest] = [...waiting].sort((a, b) => a.distance() - b.distance());
  if (!nearest) return;
  waiting.delete(nearest);
  running++;
  void nearest.draw().finally(() => {
    running--;
    drawNext();
  });
}
