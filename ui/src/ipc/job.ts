import { Channel } from "@tauri-apps/api/core";
import type { Update, WordedUpdate } from "./bindings";

/** Long work: its `id` stops it, and its `onmessage` hears from it. */
export type Job = Channel<WordedUpdate>;

export type Progress = Extract<Update, { kind: "progress" }>;

export const newJob = (onUpdate: (update: WordedUpdate) => void): Job => new Channel(onUpdate);
