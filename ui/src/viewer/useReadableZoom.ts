import { useCallback } from "react";
import { useLoaded } from "../controls/useLoaded";
import { commands, type PageOutline } from "../ipc/bindings";
import { imageSlots, MARGINS, readableZoom } from "./geometry";
import type { Place } from "./place";

/** The zoom at which the cited passage can be read. It stays until the next one's is known. */
export function useReadableZoom(
  { document, passage }: Place,
  outlines: PageOutline[] | undefined,
  scroller: HTMLElement | null,
): number {
  const load = useCallback(async () => {
    if (!passage || !scroller || !outlines?.[passage.page - 1]?.size) return 1;
    const view = await commands.pageView(document, passage.page, passage);
    const room = scroller.clientWidth - MARGINS;
    const slot = imageSlots(outlines, room, 1)[passage.page - 1];
    return view.kind === "image" && slot ? readableZoom(view.highlights, slot, room) : 1;
  }, [document, passage, outlines, scroller]);
  return useLoaded(load).value ?? 1;
}
