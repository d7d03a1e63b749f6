import { commands } from "./bindings";

/** `width` is in device pixels. */
export async function pageImage(document: string, page: number, width: number): Promise<Blob> {
  const png: unknown = await commands.pageImage(document, page, width);
  // Where Tauri falls back to postMessage, bytes arrive as an array of numbers.
  return new Blob([new Uint8Array(png as ArrayBuffer | number[])], { type: "image/png" });
}
