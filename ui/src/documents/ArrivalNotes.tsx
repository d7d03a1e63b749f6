import { useState, type SubmitEvent } from "react";
import type { Desk } from "../chat/desks";
import { attempt } from "../controls/alerts";
import { Button } from "../controls/Button";
import { Field } from "../controls/Field";
import { Note } from "../controls/Note";
import { dismissArrival, importOffer } from "./arrivals";

/** Why a file wasn't added, or the question for its password. */
export function ArrivalNotes({ desk: { key, arrivals } }: { desk: Desk }) {
  const held = arrivals.filter((arrival) => arrival.state !== "importing");
  if (held.length === 0) return null;
  return (
    <div className="arrival-notes">
      {held.map(({ offer, state, error }) => (
        <Note
          key={offer.id}
          tone={state === "failed" ? "error" : "info"}
          onDismiss={() => dismissArrival(key, offer)}
        >
          {state === "failed" ? (
            <>
              <strong>{offer.file} was not added</strong>
              <p>{error}</p>
            </>
          ) : (
            <PasswordForm
              file={offer.file}
              error={error}
              onSubmit={(password) => attempt(importOffer(key, offer, password))}
            />
          )}
        </Note>
      ))}
    </div>
  );
}

interface PasswordProps {
  file: string;
  error: string | null;
  onSubmit: (password: string) => void;
}

function PasswordForm({ file, error, onSubmit }: PasswordProps) {
  const [password, setPassword] = useState("");
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    onSubmit(password);
  };
  return (
    <form className="password-form" onSubmit={submit}>
      <Field
        label={`Password for ${file}`}
        type="password"
        focused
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
