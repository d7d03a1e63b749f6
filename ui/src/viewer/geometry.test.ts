import { expect, test } from "vitest";
import type { PageOutline } from "../ipc/bindings";
import {
  CAPTION,
  edgesOf,
  imageSlots,
  indexAt,
  offsetOf,
  positionAt,
  readableZoom,
} from "./geometry";

const page = (width: number, height: number): PageOutline => ({
  label: null,
  size: [width, height],
  characters: 0,
  is_attached: false,
  has_changes: false,
});

test("an offset belongs to the page that it is on, or to the nearest", () => {
  const edges = edgesOf([100, 50, 200]);
  const indices = [-5, 0, 99, 100, 150, 349, 900].map((offset) => indexAt(edges, offset));
  expect(indices).toEqual([0, 0, 0, 1, 2, 2, 2]);
});

test("a position stays on its line when the pages change their heights", () => {
  const position = positionAt(edgesOf([100, 50, 200]), 200);
  expect(position).toBe(2.25);
  expect(offsetOf(edgesOf([300, 100, 400]), position)).toBe(500);
});

test("the usual page fills the pane, a wider one fits it, and a narrower one keeps its scale", () => {
  const pages = [page(600, 800), page(1200, 600), page(600, 800), page(300, 300)];
  const slots = imageSlots(pages, 300, 1).map(({ width, height }) => [width, height - CAPTION]);
  expect(slots).toEqual([
    [300, 400],
    [300, 150],
    [300, 400],
    [150, 150],
  ]);
});

test("an attachment among pictures is text, as wide as the usual page", () => {
  const attachment = { ...page(0, 0), size: null, is_attached: true };
  expect(imageSlots([page(600, 800), attachment], 300, 1)).toMatchObject([
    { reflows: false },
    { reflows: true, width: 300 },
  ]);
});

test("the longest document at the largest zoom stays within what a webview can scroll", () => {
  const slots = imageSlots(Array<PageOutline>(20_000).fill(page(612, 792)), 2000, 3);
  expect(edgesOf(slots.map(({ height }) => height)).at(-1)).toBeLessThan(2 ** 25);
});

test("a passage is zoomed until it is easy to read, or fills the pane, but never left too small", () => {
  const page = { width: 400, height: 532, reflows: false };
  const zoom = (width: number, pixels: number) =>
    readableZoom([{ x: 0, y: 0, width, height: pixels / 500 }], page, 400);
  expect([zoom(0.3, 8), zoom(0.625, 8), zoom(1, 8), zoom(0.8, 20)]).toEqual([2, 1.6, 1.35, 1]);
});
