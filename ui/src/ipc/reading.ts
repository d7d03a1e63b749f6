import { Channel, invoke } from "@tauri-apps/api/core";
import type { Job } from "./job";

/** Gives false if the chat's documents don't fit the model's context, or there is no model. */
export const readAhead = (chat: string, job: Job) =>
  invoke<boolean>("read_ahead", { chat, job: job.id, updates: new Channel(job.onUpdate) });
