import { memo, useEffect, useRef } from "react";
import type { PageWord } from "../ipc/bindings";

/** Words are set in this, and then stretched over their places in the picture. */
const EM = 16;
const FONT = `${EM}px / 1 sans-serif`;

let ruler: CanvasRenderingContext2D | null = null;

function widthOf(text: string): number {
  if (!ruler) {
    ruler = document.createElement("canvas").getContext("2d");
    if (ruler) ruler.font = `${EM}px sans-serif`;
  }
  return ruler?.measureText(text).width || EM;
}

interface Props {
  words: PageWord[];
  width: number;
  height: number;
}

/** Unseen text over a page's picture, for selecting and for screen readers. */
export const TextLayer = memo(function TextLayer({ words, width, height }: Props) {
  const layer = useRef<HTMLDivElement>(null);
  useEffect(() => (layer.current ? steadySelection(layer.current) : undefined), []);
  return (
    <div ref={layer} className="text-layer" style={{ font: FONT }}>
      {words.map((word, index) => {
        const near = words[index + 1]?.rect.x === word.rect.x ? index + 1 : index - 1;
        const rises = ((words[near]?.rect.y ?? 0) - word.rect.y) * (near - index) < 0;
        return (
          <span
            key={index}
            data-struck={word.is_struck || undefined}
            style={{ transform: fit(word, width, height, rises) }}
          >
            {word.text}
          </span>
        );
      })}
    </div>
  );
});

/** `rises` tells which way a word runs if it stands on end. */
function fit({ text, rect }: PageWord, pageWidth: number, pageHeight: number, rises: boolean) {
  const [x, y] = [rect.x * pageWidth, rect.y * pageHeight];
  const [width, height] = [rect.width * pageWidth, rect.height * pageHeight];
  const length = widthOf(text.trimEnd());
  const standsOnEnd = length > 1.5 * EM && height > 1.3 * width;
  const matrix = !standsOnEnd
    ? [width / length, 0, 0, height / EM, x, y]
    : rises
      ? [0, -height / length, width / EM, 0, x, y + height]
      : [0, height / length, -width / EM, 0, x + width, y];
  return `matrix(${matrix.map((value) => value.toFixed(3)).join()})`;
}

/**
 * Between positioned words, WebKit takes the pointer to be at the start of the layer, so a
 * selection would leap there. A backdrop that follows the last word touched keeps it in place.
 */
function steadySelection(layer: HTMLElement): () => void {
  const backdrop = document.createElement("div");
  const follow = ({ target, buttons }: MouseEvent) => {
    if (!buttons) backdrop.remove();
    else if (target instanceof HTMLSpanElement && target.nextSibling !== backdrop)
      target.after(backdrop);
  };
  layer.addEventListener("mousemove", follow);
  return () => {
    layer.removeEventListener("mousemove", follow);
    backdrop.remove();
  };
}
