import { Lock } from "lucide-react";
import { useState, type SubmitEvent } from "react";
import { report } from "../controls/alerts";
import { Button } from "../controls/Button";
import { Dialog } from "../controls/Dialog";
import { Field } from "../controls/Field";
import { toError } from "../ipc/error";
import { lockVault } from "../ipc/settings";
import { checkPassphrase, SHORTEST_PASSPHRASE, type PassphraseFault } from "../start/passphrase";

/** A new page is the one sure way to leave no chat, draft or picture in the webview. */
async function lock(passphrase: string | null) {
  await lockVault(passphrase);
  location.reload();
}

export function LockButton() {
  const [state, setState] = useState<"open" | "locking" | "asking">("open");
  const onClick = () => {
    if (state !== "open") return;
    setState("locking");
    lock(null).catch((thrown: unknown) => {
      const needsPassphrase = toError(thrown).code === "passphrase_needed";
      setState(needsPassphrase ? "asking" : "open");
      if (!needsPassphrase) report(thrown);
    });
  };
  return (
    <>
      <button
        type="button"
        className="reading"
        aria-label="Lock"
        title="Close your chats and documents until you give the passphrase"
        onClick={onClick}
      >
        <Lock aria-hidden />
        <span className="status-word">{state === "locking" ? "Locking…" : "Lock"}</span>
      </button>
      {state === "asking" && <NewPassphrase onClose={() => setState("open")} />}
    </>
  );
}

function NewPassphrase({ onClose }: { onClose: () => void }) {
  const [first, setFirst] = useState("");
  const [second, setSecond] = useState("");
  const [fault, setFault] = useState<PassphraseFault | null>(null);
  const [busy, setBusy] = useState(false);

  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const found = checkPassphrase(first, second);
    setFault(found);
    if (found) return;
    setBusy(true);
    lock(first).catch((thrown: unknown) => {
      setFault({ first: toError(thrown).message });
      setBusy(false);
    });
  };
  return (
    <Dialog
      title="Choose a passphrase"
      description={`Locking takes a passphrase of ${SHORTEST_PASSPHRASE} characters or more. The keychain will no longer open your vault, so Carrel will ask for the passphrase each time it starts. Your recovery code still works.`}
      onClose={onClose}
    >
      <form className="dialog-form" onSubmit={submit}>
        <Field
          label="Passphrase"
          type="password"
          focused
          value={first}
          error={fault?.first}
          onChange={setFirst}
        />
        <Field
          label="Once more"
          type="password"
          value={second}
          error={fault?.second}
          onChange={setSecond}
        />
        <div className="dialog-actions">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" look="primary" disabled={busy}>
            {busy ? "Locking…" : "Lock"}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
