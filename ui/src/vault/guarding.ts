import { create } from "zustand";
import { savePlace } from "../chat/leftOff";
import { showToast } from "../controls/toasts";
import { commands, SENTENCES } from "../ipc/bindings";
import { toError } from "../ipc/error";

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

/** Set from the moment that the user locks, since stopping the work can take a while. */
export const useLocking = create<boolean>(() => false);

export const lock = () =>
  withPassphrase(`Locking takes one. ${LEAVES_KEYCHAIN}`, async () => {
    // Without one, this fails at once, and the user is asked.
    if (await commands.hasPassphrase()) useLocking.setState(true, true);
    try {
      // A full disk must not keep the lock from closing.
      await savePlace().catch(() => undefined);
      await commands.lockVault();
    } catch (thrown) {
      useLocking.setState(false, true);
      throw thrown;
    }
    // A new page is the one sure way to leave no chat, draft or picture in the webview.
    location.reload();
  });

export async function checkVault() {
  showToast({ text: "Checking your vault…" });
  if (await commands.checkVault()) showToast({ text: "Your vault is sound." });
  else location.reload();
}

export async function backUp() {
  if (
    await withPassphrase(
      "A backup takes one, so that it opens on another computer.",
      commands.backUp,
    )
  )
    showToast({ text: SENTENCES.backup_is_written });
}
