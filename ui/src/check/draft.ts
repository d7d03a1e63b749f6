import { create } from "zustand";
import { showPanel } from "../app/panels";
import { changeDesk, currentDesk, useDesks } from "../chat/desks";
import { showToast } from "../controls/toasts";
import { commands } from "../ipc/bindings";
import { toError } from "../ipc/error";
import { newJob, type Progress } from "../ipc/job";

interface DraftFiles {
  reading: { job: number; progress: Progress | null } | null;
  /** Why the last ones could not be read. */
  error: string | null;
}

/** The files that are dropped or picked as a draft. */
export const useDraftFiles = create<DraftFiles>(() => ({ reading: null, error: null }));

export function openDraft() {
  if (!currentDesk(useDesks.getState())?.chat?.documents.length) {
    showToast({ text: "A draft is checked against a chat’s documents. Add one first." });
    return;
  }
  useDraftFiles.setState({ error: null });
  showPanel("draft");
}

/** Puts the offered files' text after what the desk has to check. They stay out of the library. */
export async function readDraft(key: number) {
  const job = newJob((update) => {
    if (update.kind === "progress" && useDraftFiles.getState().reading?.job === job.id)
      useDraftFiles.setState({ reading: { job: job.id, progress: update } });
  });
  useDraftFiles.setState({ reading: { job: job.id, progress: null }, error: null });
  try {
    const text = await commands.readOffers(job);
    changeDesk(key, ({ toCheck }) => ({ toCheck: `${toCheck.trimEnd()}\n\n${text}`.trim() }));
  } catch (thrown) {
    const { code, message } = toError(thrown);
    if (code !== "stopped") useDraftFiles.setState({ error: message });
  }
  useDraftFiles.setState({ reading: null });
}

export async function stopReadingDraft() {
  const { reading } = useDraftFiles.getState();
  if (reading) await commands.stop(reading.job);
}
