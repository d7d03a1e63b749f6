import { create } from "zustand";
import { toError } from "../ipc/error";

/** Failures that have no place of their own in the window. They stay until dismissed. */
export const useAlerts = create<string[]>(() => []);

export function report(thrown: unknown) {
  const { code, message: cause } = toError(thrown);
  const message =
    code === "damaged" ? `${cause} Choose “Check the vault” in the File menu.` : cause;
  useAlerts.setState((alerts) => [...new Set([...alerts, message])].slice(-3), true);
}

export function dismissAlert(message: string) {
  useAlerts.setState((alerts) => alerts.filter((other) => other !== message), true);
}

/** Lets `work` run on, and tells the user if it fails. */
export function attempt(work: Promise<unknown>) {
  work.catch(report);
}
