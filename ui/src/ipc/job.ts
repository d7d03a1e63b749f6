import { Channel } from "@tauri-apps/api/core";
import type { Update } from "./bindings";

/** Long work: its `id` stops it, and its `onmessage` hears from it. */
export type Job = Channel<Update>;

export type Progress = Extract<Update, { kind: "progress" }>;

export const newJob = (onUpdate: (update: Update) => void): Job => new Channel(onUpdate);
