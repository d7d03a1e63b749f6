import { create } from "zustand";
import { useDesks } from "../chat/desks";
import { commands, type LoadedModel, type Status } from "../ipc/bindings";
import { useModels } from "../models/models";
import { useReviews } from "../review/reviews";

const POLL_MS = 1500;
export const HISTORY_MS = 5 * 60_000;

export interface Sample {
  at: number;
  status: Status;
  /** Zero while nothing is being written. */
  tokensPerSecond: number;
}

interface Meters {
  status: Status | null;
  /** It outlives its worker, which ends when idle. */
  lastModel: LoadedModel | null;
  history: Sample[];
}

export const useStatus = create<Meters>(() => ({ status: null, lastModel: null, history: [] }));

const isWorking = () =>
  useDesks.getState().desks.some(({ reply }) => reply) ||
  Object.values(useReviews.getState().filling).some(Boolean);

export async function refreshStatus() {
  // A failed reading must not leave an old one on show.
  const status = await commands.status().catch(() => null);
  const at = Date.now();
  const rate = isWorking() && status?.restraint.percent ? status.model?.tokens_per_second : 0;
  useStatus.setState(({ lastModel, history }) => ({
    status,
    lastModel: status?.model ?? lastModel,
    history: [
      ...history.filter((sample) => at - sample.at < HISTORY_MS),
      ...(status ? [{ at, status, tokensPerSecond: rate ?? 0 }] : []),
    ],
  }));
}

/** Polls while the window can be seen, until the returned function is called. */
export function watchStatus(): () => void {
  let waiting = false;
  const poll = async () => {
    if (waiting || document.hidden) return;
    waiting = true;
    await refreshStatus();
    waiting = false;
  };
  void poll();
  const timer = setInterval(() => void poll(), POLL_MS);
  return () => clearInterval(timer);
}

/** `model` is the chat's own, if it has one. */
export function useCanThink(model: string | null | undefined): boolean {
  const id = useModels(({ list }) => model ?? list?.active);
  return useStatus(
    ({ lastModel }) => lastModel !== null && lastModel.id === id && lastModel.can_think,
  );
}
