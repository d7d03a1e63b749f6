import { useState, type SubmitEvent } from "react";
import { attempt } from "../controls/alerts";
import { Button } from "../controls/Button";
import { Dialog } from "../controls/Dialog";
import { Field } from "../controls/Field";
import { Note } from "../controls/Note";
import { commands, SENTENCES } from "../ipc/bindings";
import { toError } from "../ipc/error";
import { RecoveryCard } from "./RecoveryCard";
import { useNewPassphrase } from "./useNewPassphrase";

const CHANGES = {
  code: {
    title: "Get a new recovery code",
    description: "The old code will no longer open your vault. It still opens earlier backups.",
    action: "Make a new code",
    after: SENTENCES.old_code_is_void,
  },
  key: {
    title: "Change the master key",
    description:
      "Your vault is encrypted anew, so that no earlier passphrase, code or backup opens it. You get a new recovery code.",
    action: "Change the key",
    after: SENTENCES.earlier_backups_open,
  },
};

interface Props {
  change: keyof typeof CHANGES;
  hasPassphrase: boolean;
  onClose: () => void;
}

/** Replaces the recovery code, alone or with the master key, and shows the new one. */
export function NewCodeDialog({ change, hasPassphrase, onClose }: Props) {
  const { title, description, action, after } = CHANGES[change];
  const [current, setCurrent] = useState("");
  const passphrase = useNewPassphrase("New passphrase", false);
  const [code, setCode] = useState<string | null>(null);
  const [error, setError] = useState<string | null>(null);
  const [busy, setBusy] = useState(false);
  const takesPassphrase = change === "key" && hasPassphrase;

  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const chosen = takesPassphrase ? passphrase.take() : null;
    if (takesPassphrase && chosen === null) return;
    setBusy(true);
    (change === "key"
      ? commands.changeMasterKey(current, chosen)
      : commands.renewRecoveryCode(current)
    )
      .then(setCode, (thrown: unknown) => setError(toError(thrown).message))
      .finally(() => setBusy(false));
  };

  if (code) {
    return (
      <Dialog key="code" title="Keep your new recovery code" description={after} onClose={onClose}>
        <RecoveryCard code={code} />
        <div className="dialog-actions">
          <Button
            look="primary"
            onClick={() => attempt(commands.confirmRecoveryCode().finally(onClose))}
          >
            I have saved it
          </Button>
        </div>
      </Dialog>
    );
  }
  // Closing it in mid-change would hide the new code.
  const close = () => busy || onClose();
  return (
    <Dialog title={title} description={description} onClose={close}>
      <form className="dialog-form" onSubmit={submit}>
        {hasPassphrase && (
          <Field
            label="Current passphrase, or recovery code"
            type="password"
            value={current}
            onChange={setCurrent}
          />
        )}
        {takesPassphrase && passphrase.fields}
        {error && <Note tone="error">{error}</Note>}
        <div className="dialog-actions">
          <Button onClick={close}>Cancel</Button>
          <Button type="submit" look="primary" disabled={busy}>
            {busy ? "Working…" : action}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
