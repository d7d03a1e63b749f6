import { create } from "zustand";

export interface Toast {
  text: string;
  undo?: () => Promise<unknown>;
  /** Goes to what was made. */
  show?: () => void;
}

/** Core keeps a deleted chat for a little longer than this. */
const SHOWN_MS = 10_000;

/** News of something done, which goes by itself. */
export const useToasts = create<Toast[]>(() => []);

export function dismissToast(toast: Toast) {
  useToasts.setState((toasts) => toasts.filter((other) => other !== toast), true);
}

export function showToast(toast: Toast) {
  const differs = (other: Toast) => Boolean(other.undo) || other.text !== toast.text;
  useToasts.setState((toasts) => [...toasts.filter(differs), toast].slice(-3), true);
  setTimeout(() => dismissToast(toast), SHOWN_MS);
}

export async function undo(toast = useToasts.getState().findLast((one) => one.undo)) {
  if (!toast) return;
  dismissToast(toast);
  await toast.undo?.();
}
