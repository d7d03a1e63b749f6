import { useState, type SubmitEvent } from "react";
import { Button } from "../controls/Button";
import { Dialog } from "../controls/Dialog";
import { Field } from "../controls/Field";
import { Note } from "../controls/Note";
import { commands, SHORTEST_PASSPHRASE } from "../ipc/bindings";
import { toError } from "../ipc/error";
import { useQuestion } from "./guarding";
import { useNewPassphrase } from "./useNewPassphrase";

interface Props {
  why: string;
  /** What shows that it is the owner who changes it. With `null`, the dialog asks. */
  current: string | null;
  onClose: (chosen: boolean) => void;
}

export function PassphraseDialog({ why, current, onClose }: Props) {
  const [typed, setTyped] = useState("");
  const [error, setError] = useState<string | null>(null);
  const [busy, setBusy] = useState(false);
  const passphrase = useNewPassphrase("New passphrase", current !== null);
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const chosen = passphrase.take();
    if (chosen === null) return;
    setBusy(true);
    commands.changePassphrase(current ?? typed, chosen).then(
      () => onClose(true),
      (thrown: unknown) => {
        setError(toError(thrown).message);
        setBusy(false);
      },
    );
  };
  return (
    <Dialog
      title="Choose a passphrase"
      description={`${why} Use ${SHORTEST_PASSPHRASE} characters or more. Your recovery code stays the same.`}
      onClose={() => onClose(false)}
    >
      <form className="dialog-form" onSubmit={submit}>
        {current === null && (
          <Field
            label="Current passphrase, or recovery code"
            type="password"
            value={typed}
            onChange={setTyped}
          />
        )}
        {passphrase.fields}
        {error && <Note tone="error">{error}</Note>}
        <div className="dialog-actions">
          <Button onClick={() => onClose(false)}>Cancel</Button>
          <Button type="submit" look="primary" disabled={busy}>
            Save
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

export function PassphraseQuestion() {
  const question = useQuestion((state) => state.question);
  return question && <PassphraseDialog why={question.why} current="" onClose={question.answer} />;
}
