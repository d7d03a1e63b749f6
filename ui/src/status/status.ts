import { create } from "zustand";
import * as ipc from "../ipc/commands";
import type { LoadedModel, Status } from "../ipc/types";
import { useModels } from "../models/models";

const POLL_MS = 1500;

/** `lastModel` outlives its worker, which ends when idle. */
export const useStatus = create<{ status: Status | null; lastModel: LoadedModel | null }>(() => ({
  status: null,
  lastModel: null,
}));

/** Polls while the window can be seen, until the returned function is called. */
export function watchStatus(): () => void {
  let waiting = false;
  const poll = async () => {
    if (waiting || document.hidden) return;
    waiting = true;
    // A failed reading must not leave an old one on show.
    const status = await ipc.status().catch(() => null);
    waiting = false;
    useStatus.setState(({ lastModel }) => ({ status, lastModel: status?.model ?? lastModel }));
  };
  void poll();
  const timer = setInterval(() => void poll(), POLL_MS);
  return () => clearInterval(timer);
}

export function useCanThink(): boolean {
  const active = useModels(({ list }) => list?.active);
  return useStatus(
    ({ lastModel }) => lastModel !== null && lastModel.id === active && lastModel.can_think,
  );
}
