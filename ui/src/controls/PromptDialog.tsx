import { useState, type SubmitEvent } from "react";
import { toError } from "../ipc/error";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { Field } from "./Field";

interface Props {
  title: string;
  description: string;
  label: string;
  action: string;
  initial?: string;
  type?: "password";
  /** If it fails, the dialog stays and says why. */
  save: (value: string) => unknown;
  onClose: () => void;
}

/** Asks for one line of text. */
export function PromptDialog({ label, action, initial = "", type, save, ...dialog }: Props) {
  const [value, setValue] = useState(initial);
  const [error, setError] = useState<string | null>(null);
  const [busy, setBusy] = useState(false);
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    setBusy(true);
    Promise.resolve(save(value)).then(dialog.onClose, (thrown: unknown) => {
      setError(toError(thrown).message);
      setBusy(false);
    });
  };
  return (
    <Dialog {...dialog}>
      <form className="dialog-form" onSubmit={submit}>
        <Field label={label} type={type} value={value} error={error} onChange={setValue} />
        <div className="dialog-actions">
          <Button onClick={dialog.onClose}>Cancel</Button>
          <Button type="submit" look="primary" disabled={busy || !value.trim()}>
            {action}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
