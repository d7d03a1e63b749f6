import { create } from "zustand";
import { savePlace } from "../chat/leftOff";
import { showToast } from "../controls/toasts";
import { toError } from "../ipc/error";
import * as ipc from "../ipc/vault";

interface Question {
  why: string;
  answer: (chosen: boolean) => void;
}

/** Set while the user is asked to choose a first passphrase. */
export const useQuestion = create<{ question: Question | null }>(() => ({ question: null }));

export const LEAVES_KEYCHAIN =
  "The keychain will no longer open your vault, so Carrel will ask for the passphrase each time it starts.";

/** Does `work`, asking first for a passphrase if it takes one. `undefined` if the user declines. */
export async function withPassphrase<T>(
  why: string,
  work: () => Promise<T>,
): Promise<T | undefined> {
  try {
    return await work();
  } catch (thrown) {
    if (toError(thrown).code !== "passphrase_needed") throw thrown;
  }
  const chosen = await new Promise<boolean>((answer) =>
    useQuestion.setState({ question: { why, answer } }),
  );
  useQuestion.setState({ question: null });
  return chosen ? work() : undefined;
}

export const lock = () =>
  withPassphrase(`Locking takes one. ${LEAVES_KEYCHAIN}`, async () => {
    // A full disk must not keep the lock from closing.
    await savePlace().catch(() => undefined);
    await ipc.lockVault();
    // A new page is the one sure way to leave no chat, draft or picture in the webview.
    location.reload();
  });

export async function backUp() {
  if (await withPassphrase("A backup takes one, so that it opens on another computer.", ipc.backUp))
    showToast({
      text: "The backup is written. It opens with your passphrase as it is now, or your recovery code.",
    });
}
