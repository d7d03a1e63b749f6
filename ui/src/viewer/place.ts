import { create } from "zustand";
import { commands, type Document, type Quoted } from "../ipc/bindings";

/** What the viewer shows. */
export interface Place {
  document: string;
  file: string;
  /** The highlight, which stays on its page while the user scrolls through others. */
  passage: Quoted | null;
}

/** Where the viewer is sent. Each sending is a new object, so the same place can be sought again. */
export interface Goal {
  page: number;
  /** The passage, or the index of a match on that page, or else the page's top. */
  mark?: "passage" | number;
}

interface Viewer {
  place: Place | null;
  goal: Goal;
  /** Counts openings, so that the viewer can take the focus each time. */
  visit: number;
  /** Whether it only follows a table's selection, and so leaves the focus there. */
  isBeside: boolean;
}

export const useViewer = create<Viewer>(() => ({
  place: null,
  goal: { page: 1 },
  visit: 0,
  isBeside: false,
}));

let opener: Element | null = null;

function open(place: Place, goal: Goal, isBeside = false) {
  opener = document.activeElement;
  useViewer.setState(({ visit }) => ({ place, goal, visit: visit + 1, isBeside }));
}

export const openDocument = ({ id, file }: Pick<Document, "id" | "file">) =>
  open({ document: id, file, passage: null }, { page: 1 });

export function openPassage(
  { document, file, page, quote, bytes }: Omit<Place, "passage"> & Quoted,
  isBeside = false,
) {
  const passage = { page, quote, bytes };
  open({ document, file, passage }, { page, mark: "passage" }, isBeside);
  // A document that was read again may have the passage in another section.
  const follow = (now: number) => {
    if (now !== page && useViewer.getState().place?.passage === passage)
      showPassage({ ...passage, page: now });
  };
  // If that fails, so does the viewer, which says why.
  commands.locate(document, passage).then(follow, () => undefined);
}

/** Shows a cell's page, or with no passage its document's first. */
export function showBeside(source: Omit<Place, "passage">, passage: Quoted | undefined) {
  if (passage) openPassage({ ...passage, ...source }, true);
  else open({ ...source, passage: null }, { page: 1 }, true);
}

/** Moves the highlight within the open document, and goes there. */
export const showPassage = ({ page, quote, bytes }: Quoted) =>
  useViewer.setState(({ place }) => ({
    place: place && { ...place, passage: { page, quote, bytes } },
    goal: { page, mark: "passage" },
  }));

export const goTo = (goal: Goal) => useViewer.setState({ goal });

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
