import { useState, type SubmitEvent } from "react";

import { attempt } from "../controls/alerts";
import { Button } from "../controls/Button";
import { Field } from "../controls/Field";
import { Note } from "../controls/Note";
import { commands, type Import } from "../ipc/bindings";
import { isPending } from "./queue";

/** The held files that a pane shows by itself. More would crowd it, and are left to the queue. */
export function notedArrivals(arrivals: Import[]) {
  const held = arrivals.filter((arrival) => !isPending(arrival));
  return held.length <= 3 ? held : [];
}

export function ArrivalNotes({ arrivals, mayFocus }: { arrivals: Import[]; mayFocus: boolean }) {
  const noted = notedArrivals(arrivals);
  if (noted.length === 0) return null;
  return (
    <div className="arrival-notes">
      {noted.map((arrival) => (
        <HeldNote key={arrival.id} held={arrival} mayFocus={mayFocus} />
      ))}
    </div>
  );
}

interface HeldProps {
  held: Import;
  /** False while the user is typing elsewhere, whose words must not land in a password. */
  mayFocus: boolean;
}

/** Why a file wasn't added, or the question for its password. */
export function HeldNote({ held, mayFocus }: HeldProps) {
  const { id, file, state, error } = held;
  const failed = state === "failed";
  return (
    <Note tone={failed ? "error" : "info"} onDismiss={() => attempt(commands.withdrawImport(id))}>
      {failed ? (
        <>
          <strong>{file} was not added</strong>
          <p>
            {error}{" "}
            <button
              type="button"
              className="text-button"
              aria-label={`Try again: ${file}`}
              onClick={() => attempt(commands.retryImport(id, null))}
            >
              Try again
            </button>
          </p>
        </>
      ) : (
        <PasswordForm held={held} mayFocus={mayFocus} />
      )}
    </Note>
  );
}

function PasswordForm({ held: { id, file, error }, mayFocus }: HeldProps) {
  const [password, setPassword] = useState("");
  const [focused] = useState(mayFocus);
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    attempt(commands.retryImport(id, password));
  };
  return (
    <form className="password-form" onSubmit={submit}>
      <Field
        label={`Password for ${file}`}
        type="password"
        focused={focused}
        value={password}
        error={error}
        onChange={setPassword}
      />
      <Button type="submit" look="primary" disabled={!password}>
        Open
      </Button>
    </form>
  );
}
