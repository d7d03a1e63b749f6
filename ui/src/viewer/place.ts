import { create } from "zustand";
import type { Citation, Document } from "../ipc/types";

/** What the viewer shows. */
export interface Place {
  document: string;
  file: string;
  page: number;
  /** The highlight, which stays on its page while the user leafs through others. */
  passage: { page: number; quote: string } | null;
}

/** `visit` counts openings, so that a second click on a citation scrolls back to it. */
export const useViewer = create<{ place: Place | null; visit: number }>(() => ({
  place: null,
  visit: 0,
}));

let opener: Element | null = null;

function open(place: Place) {
  opener = document.activeElement;
  useViewer.setState(({ visit }) => ({ place, visit: visit + 1 }));
}

export const openDocument = ({ id, file }: Document) =>
  open({ document: id, file, page: 1, passage: null });

export const openPassage = ({ document, file, page, quote }: Citation) =>
  open({ document, file, page, passage: { page, quote } });

export function turnTo(page: number) {
  useViewer.setState(({ place }) => ({ place: place && { ...place, page } }));
}

export function closeViewer() {
  useViewer.setState({ place: null });
}

/** In a narrow window the opener is hidden until the viewer has gone, so the focus waits a frame. */
export function leaveViewer() {
  closeViewer();
  requestAnimationFrame(() => {
    if (opener instanceof HTMLElement) opener.focus();
  });
}
