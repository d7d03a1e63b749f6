import type { Update } from "./types";

/** Long work: `id` stops it, and `onUpdate` hears from it. */
export interface Job {
  id: string;
  onUpdate: (update: Update) => void;
}

export type Progress = Extract<Update, { kind: "progress" }>;

export const newJobId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
