import { Highlighter, MessageSquareQuote } from "lucide-react";
import { useEffect, useState } from "react";
import { isChatHidden } from "../app/screens";
import { attach, newChat } from "../chat/chats";
import { changeDesk, currentDesk, showDesk, useDesks } from "../chat/desks";
import { attempt } from "../controls/alerts";
import { Button } from "../controls/Button";
import type { Document } from "../ipc/bindings";
import { keep } from "../notes/notes";
import { closeViewer } from "./place";
import { selectedWords } from "./selection";

/** The room that the buttons need: half their width, and their height with a gap. */
const HALF_WIDTH = 135;
const HEIGHT = 48;

/** Buttons that follow the text that is selected in `scroller`. */
export function SelectionActions({
  scroller,
  document,
}: {
  scroller: HTMLElement;
  document: Document;
}) {
  const [spot, setSpot] = useState<{ left: number; top: number } | null>(null);
  useEffect(() => {
    let dragging = false;
    const follow = () => setSpot(dragging ? null : spotBelowSelection(scroller));
    const drag = ({ type }: Event) => {
      dragging = type === "mousedown";
      follow();
    };
    const listening = new AbortController();
    const { signal } = listening;
    scroller.addEventListener("mousedown", drag, { signal });
    scroller.addEventListener("scroll", follow, { signal, passive: true });
    scroller.ownerDocument.addEventListener("selectionchange", follow, { signal });
    addEventListener("mouseup", drag, { signal });
    addEventListener("resize", follow, { signal });
    return () => listening.abort();
  }, [scroller]);

  if (!spot) return null;
  const take = (): [number, string] => {
    const start = getSelection()?.getRangeAt(0).startContainer;
    const slot = (start instanceof Element ? start : start?.parentElement)?.closest("[data-page]");
    const quote = selectedText();
    getSelection()?.removeAllRanges();
    return [Number(slot?.getAttribute("data-page") ?? 1), quote];
  };
  const ask = () => {
    const [, quote] = take();
    if (scroller.closest("[data-covered='true']")) closeViewer();
    askAbout(document, quote);
  };
  const highlight = () => {
    const [page, quote] = take();
    attempt(keep({ kind: "passage", document, page, quote }));
  };
  return (
    // A press would otherwise end the selection before the click.
    <div
      className="floating selection-actions"
      role="toolbar"
      aria-label="Selected words"
      style={spot}
      onMouseDown={(event) => event.preventDefault()}
    >
      <Button look="primary" icon={MessageSquareQuote} onClick={ask}>
        Ask about this
      </Button>
      <Button look="quiet" icon={Highlighter} onClick={highlight}>
        Highlight
      </Button>
    </div>
  );
}

function selectedText(): string {
  const selection = getSelection();
  return selection?.rangeCount ? selectedWords(selection.getRangeAt(0)) : "";
}

function spotBelowSelection(scroller: HTMLElement) {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  if (!scroller.contains(range.commonAncestorContainer) || !selectedText()) return null;

  const view = scroller.getBoundingClientRect();
  // Lines only: the range also has the boxes of whole blocks and pages that it holds.
  const end = [...range.getClientRects()].findLast(({ width, height }) => width > 0 && height < 99);
  const clamp = (value: number, least: number, most: number) =>
    Math.max(Math.min(value, most), least);
  return {
    left: clamp(end?.right ?? 0, view.left + HALF_WIDTH, view.right - HALF_WIDTH),
    top: clamp(end?.bottom ?? view.bottom, view.top, view.bottom - HEIGHT),
  };
}

/** Quotes into the chat on screen, or a new one. It takes the document, if it doesn't have it. */
function askAbout(document: Document, quote: string) {
  if (isChatHidden()) newChat();
  const desk = currentDesk(useDesks.getState());
  if (!desk) return;
  showDesk(desk);
  changeDesk(desk.key, ({ draft }) => ({ draft: `${draft.trim()}\n\n“${quote}”\n\n`.trimStart() }));
  if (!desk.chat?.documents.some(({ id }) => id === document.id))
    attempt(attach(desk.key, document));
}
