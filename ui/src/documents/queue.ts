import { create } from "zustand";
import type { Chat, Import, ImportQueue } from "../ipc/bindings";
import { timeLeft } from "../words/quantities";

/** The files on their way in, as core last listed them. */
export const useQueue = create<ImportQueue>(() => ({
  files: [],
  pending: 0,
  held: 0,
  done: 0,
  library_version: -1,
}));

/** Else it is held, until the user gives its password, retries it or dismisses it. */
export const isPending = ({ state }: Import) => state === "waiting" || state === "reading";

export const boundFor = (chat: Chat | null, files: Import[]) =>
  files.filter(
    (file) =>
      file.chat === chat?.id || (file.collection !== null && file.collection === chat?.collection),
  );

/** What is happening to a pending file. */
export function activity({ state, progress }: Import): string {
  if (state === "waiting") return "Waiting";
  if (progress?.kind !== "progress") return "Finding the text…";
  const { label, seconds_left: seconds } = progress;
  return seconds === null ? label : `${label}, ${timeLeft(seconds)}`;
}

/** The share of the queue's work that is done, counting each file alike. */
export function shareDone({ files, pending, done }: ImportQueue): number {
  const shares = files.map(({ progress }) =>
    progress?.kind === "progress" ? (progress.fraction ?? 0) : 0,
  );
  return shares.reduce((sum, share) => sum + share, done) / Math.max(1, done + pending);
}
