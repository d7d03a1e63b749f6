import { useState, type ComponentProps, type SubmitEvent } from "react";
import { toError } from "../ipc/error";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { Note } from "./Note";

interface Props extends ComponentProps<typeof Dialog> {
  action: string;
  disabled?: boolean;
  /** If it fails, the dialog stays and says why. */
  save: () => unknown;
}

export function FormDialog({ action, disabled = false, save, children, ...dialog }: Props) {
  const [error, setError] = useState<string | null>(null);
  const [busy, setBusy] = useState(false);
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    setBusy(true);
    Promise.resolve(save()).then(dialog.onClose, (thrown: unknown) => {
      setError(toError(thrown).message);
      setBusy(false);
    });
  };
  return (
    <Dialog {...dialog}>
      <form className="dialog-form" aria-busy={busy} onSubmit={submit}>
        {children}
        {error && <Note tone="error">{error}</Note>}
        <div className="dialog-actions">
          <Button onClick={dialog.onClose}>Cancel</Button>
          <Button type="submit" look="primary" disabled={busy || disabled}>
            {action}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
