import type { Highlight, PageOutline } from "../ipc/bindings";

/** The room that a page takes in the strip, in pixels. Its height includes its caption. */
export interface Slot {
  width: number;
  height: number;
  /** Whether it holds text, so that its height is a guess, which measuring replaces. */
  reflows: boolean;
}

export const percent = (fraction: number) => `${fraction * 100}%`;

export const CAPTION = 32;
/** The scroller's padding, on both sides together. */
export const MARGINS = 22;
const WIDEST_PAGE = 960;
/** The height of a line of print, in pixels: one that is easy to read, and one that just can be. */
const [EASY_LINE, LEAST_LINE] = [16, 11];
const MOST_ZOOM = 3;
/** WebKit lays out nothing taller than 2^25 pixels. */
const TALLEST_STRIP = 32_000_000;

/**
 * The usual page fills `room` at a zoom of 1. A wider one is shrunk to that, a narrower one not.
 * An attachment has no picture, and is set as text.
 */
export function imageSlots(outlines: PageOutline[], room: number, zoom: number): Slot[] {
  const sizes = outlines.map(({ size }): [number, number] => {
    const [width, height] = size ?? [0, 0];
    return width > 0 && height > 0 ? [width, height] : [612, 792];
  });
  const usual = sizes.map(([width]) => width).sort((a, b) => a - b)[sizes.length >> 1] ?? 1;
  const shares = sizes.map(([width, height]) => {
    const share = Math.min(width / usual, 1);
    return { width: share, height: (share * height) / width };
  });
  const length = shares.reduce((sum, { height }) => sum + height, 0);
  const scale = Math.min(Math.min(room, WIDEST_PAGE) * zoom, TALLEST_STRIP / length);
  const texts = textSlots(outlines, Math.floor(scale), zoom);
  return shares.map(({ width, height }, index) => {
    const asText = outlines[index]?.is_attached ? texts[index] : undefined;
    const slot = { width: Math.floor(width * scale), height: Math.round(height * scale) + CAPTION };
    return asText ?? { ...slot, reflows: false };
  });
}

/** Makes the passage's `lines` easy to read, or as near to that as lets them fit the `room`. */
export function readableZoom(lines: Highlight[], page: Slot, room: number): number {
  if (lines.length === 0) return 1;
  const heights = lines.map(({ height }) => height).sort((a, b) => a - b);
  const line = (heights[lines.length >> 1] ?? 1) * (page.height - CAPTION);
  const width =
    Math.max(...lines.map(({ x, width }) => x + width)) - Math.min(...lines.map(({ x }) => x));
  const fitting = room / (width * page.width);
  const zoom = Math.min(EASY_LINE / line, Math.max(fitting, LEAST_LINE / line), MOST_ZOOM);
  return Math.max(Math.floor(zoom * 20) / 20, 1);
}

/** Guesses, which stand until a section is first shown. */
export function textSlots(outlines: PageOutline[], room: number, zoom: number): Slot[] {
  const em = 16 * zoom;
  const charactersInLine = Math.max(Math.min(room / em, 40) * 1.7, 10);
  return outlines.map(({ characters }) => ({
    width: room,
    height: Math.round((characters / charactersInLine + 2) * 1.6 * em) + CAPTION,
    reflows: true,
  }));
}

/** Where each page starts, and then where the last one ends. */
export function edgesOf(heights: number[]): number[] {
  let edge = 0;
  return [0, ...heights.map((height) => (edge += height))];
}

/** The index of the page at `offset`, or of the nearest one. */
export function indexAt(edges: number[], offset: number): number {
  let [low, high] = [0, edges.length - 2];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((edges[middle] ?? 0) <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** A position in pages: 2.5 is halfway down the third. It holds when heights change. */
export function positionAt(edges: number[], offset: number): number {
  const index = indexAt(edges, offset);
  const [top = 0, bottom = 0] = edges.slice(index, index + 2);
  return index + (offset - top) / Math.max(bottom - top, 1);
}

export function offsetOf(edges: number[], position: number): number {
  const index = Math.max(Math.min(Math.floor(position), edges.length - 2), 0);
  const [top = 0, bottom = 0] = edges.slice(index, index + 2);
  return top + (position - index) * (bottom - top);
}
