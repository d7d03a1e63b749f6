import { create } from "zustand";
import { showToast } from "../controls/toasts";
import { commands } from "../ipc/bindings";
import { useReviews } from "../review/reviews";
import { currentDesk, useDesks } from "./desks";
import { savePlace } from "./leftOff";

/** Whether a vault in memory has taken the place of the user's own. */
export const useTemporary = create<boolean>(() => false);

/** It takes along the documents of the chat on screen. */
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
  const chat = useReviews.getState().open ? null : currentDesk(desks)?.chat;
  await commands.beginTemporaryChat(chat?.documents ?? []);
  location.reload();
}

export async function endTemporaryChat() {
  await commands.endTemporaryChat();
  location.reload();
}
