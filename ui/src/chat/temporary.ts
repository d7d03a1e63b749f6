import { create } from "zustand";
import { showToast } from "../controls/toasts";
import * as ipc from "../ipc/commands";
import { useReviews } from "../review/reviews";
import { currentDesk, useDesks } from "./desks";
import { savePlace } from "./leftOff";

/** Whether a vault in memory has taken the place of the user's own. */
export const useTemporary = create<boolean>(() => false);

/** It takes along the documents of the open chat. */
export async function beginTemporaryChat() {
  const desks = useDesks.getState();
  if (
    desks.desks.some(({ reply }) => reply) ||
    Object.values(useReviews.getState().filling).some(Boolean)
  ) {
    showToast({ text: "A reply is being written. Wait for it or stop it first." });
    return;
  }
  await savePlace();
  await ipc.beginTemporaryChat(currentDesk(desks)?.chat?.documents.map(({ id }) => id) ?? []);
  location.reload();
}

export async function endTemporaryChat() {
  await ipc.endTemporaryChat();
  location.reload();
}
