import { create } from "zustand";
import { matterOnScreen, showNotes } from "../app/screens";
import { showToast } from "../controls/toasts";
import { commands, type Clipping, type Matter } from "../ipc/bindings";

interface Notes {
  /** Rises with each change, so that whatever shows notes reads them again. */
  version: number;
  /** What waits for the user to say where it goes, or what they have to say of it. */
  keeping: { clipping: Clipping; matter: Matter | null } | null;
}

export const useNotes = create<Notes>(() => ({ version: 0, keeping: null }));

/** Waits for a change to the notes, and shows its outcome. */
export async function changeNotes<T>(change: Promise<T>): Promise<T> {
  const outcome = await change;
  useNotes.setState(({ version }) => ({ version: version + 1 }));
  return outcome;
}

/** Keeps it where the user is working. A passage asks for a comment first. */
export async function keep(clipping: Clipping) {
  const matter = matterOnScreen();
  if (matter && clipping.kind !== "passage") await keepIn(matter, clipping, "");
  else useNotes.setState({ keeping: { clipping, matter } });
}

export async function keepIn(matter: Matter, clipping: Clipping, comment: string) {
  const note = await changeNotes(commands.keepNote(matter, clipping, comment));
  showToast({ text: "Kept as a note.", show: () => showNotes(note.matter, note.id) });
}
