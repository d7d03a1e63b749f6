import type { CarrelError } from "./types";

/** Core rejects with a `CarrelError`, but Tauri itself rejects with a string. */
export function toError(thrown: unknown): CarrelError {
  if (thrown instanceof Error) return { code: "failed", message: thrown.message };
  if (typeof thrown === "object" && thrown !== null && "code" in thrown)
    return thrown as CarrelError;
  return { code: "failed", message: String(thrown) };
}
