import type { CarrelError } from "./bindings";

/** Core rejects with a `CarrelError`, but Tauri itself rejects with a string. */
export function toError(thrown: unknown): CarrelError {
  const { code = "failed", message = String(thrown) } = Object(thrown) as Partial<CarrelError>;
  return { code, message };
}
