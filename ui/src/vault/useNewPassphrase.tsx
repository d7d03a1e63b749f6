import { useState } from "react";
import { Field } from "../controls/Field";
import { SENTENCES, SHORTEST_PASSPHRASE } from "../ipc/bindings";

/** Two fields for a new passphrase. `take` gives it, or says under the fields what is wrong. */
export function useNewPassphrase(label: string, focused: boolean) {
  const [first, setFirst] = useState("");
  const [second, setSecond] = useState("");
  const [fault, setFault] = useState<{ first?: string; second?: string }>({});
  const take = (): string | null => {
    // Core counts code points too.
    const isShort = Array.from(first).length < SHORTEST_PASSPHRASE;
    if (isShort) setFault({ first: `Use at least ${SHORTEST_PASSPHRASE} characters.` });
    else setFault(first === second ? {} : { second: SENTENCES.passphrases_differ });
    return isShort || first !== second ? null : first;
  };
  const fields = (
    <>
      <Field
        label={label}
        type="password"
        focused={focused}
        value={first}
        error={fault.first}
        onChange={setFirst}
      />
      <Field
        label="Once more"
        type="password"
        value={second}
        error={fault.second}
        onChange={setSecond}
      />
    </>
  );
  return { fields, take };
}
