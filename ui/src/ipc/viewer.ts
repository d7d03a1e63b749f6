import { invoke } from "@tauri-apps/api/core";
import type { MatchCount, PageMatch, PageOutline, PageView } from "./types";

export const pageOutlines = (document: string) =>
  invoke<PageOutline[]>("page_outlines", { document });
export const pageView = (document: string, page: number, quote: string | null) =>
  invoke<PageView>("page_view", { document, page, quote });
export const countMatches = (document: string, query: string) =>
  invoke<MatchCount[]>("count_matches", { document, query });
export const pageMatches = (document: string, page: number, query: string) =>
  invoke<PageMatch[]>("page_matches", { document, page, query });

/** `width` is in device pixels. */
export async function pageImage(document: string, page: number, width: number): Promise<Blob> {
  // Where Tauri falls back to postMessage, bytes arrive as an array of numbers.
  const png = await invoke<ArrayBuffer | number[]>("page_image", { document, page, width });
  return new Blob([new Uint8Array(png)], { type: "image/png" });
}
