import { useState, type SubmitEvent } from "react";
import { Button } from "../controls/Button";
import { Field } from "../controls/Field";
import { commands } from "../ipc/bindings";
import { toError } from "../ipc/error";
import { PassphraseDialog } from "../vault/PassphraseDialog";
import { Gate } from "./Gate";

interface Props {
  /** Whether the vault has one. The recovery code always works. */
  passphrase: boolean;
  onOpen: () => void;
  onDamaged: (message: string) => void;
}

export function Unlock({ passphrase, onOpen, onDamaged }: Props) {
  const [recovering, setRecovering] = useState(!passphrase);
  const [secret, setSecret] = useState("");
  const [error, setError] = useState<string | null>(null);
  const [recovered, setRecovered] = useState(false);
  const [busy, setBusy] = useState(false);

  const unlock = async (event: SubmitEvent) => {
    event.preventDefault();
    setBusy(true);
    setError(null);
    try {
      await commands.unlockVault(secret);
      if (recovering) setRecovered(true);
      else onOpen();
    } catch (thrown) {
      const { code, message } = toError(thrown);
      if (code === "damaged") onDamaged(message);
      setError(message);
      setBusy(false);
    }
  };
  const toggle = () => {
    setRecovering(!recovering);
    setSecret("");
    setError(null);
  };

  const lead = passphrase
    ? "Your chats and documents are encrypted on this computer."
    : "The keychain didn’t give Carrel its key. Unlock the keychain and start Carrel again, or use your recovery code.";
  return (
    <Gate title="Carrel is locked" lead={lead}>
      <form className="gate-form" onSubmit={(event) => void unlock(event)}>
        <Field
          key={String(recovering)}
          label={recovering ? "Recovery code" : "Passphrase"}
          name="secret"
          type={recovering ? "text" : "password"}
          focused
          value={secret}
          error={error}
          onChange={setSecret}
        />
        <Button type="submit" look="primary" className="button-large" disabled={busy || !secret}>
          {busy ? "Unlocking…" : "Unlock"}
        </Button>
      </form>
      {passphrase && (
        <div className="gate-other">
          <Button look="quiet" onClick={toggle}>
            {recovering ? "Use the passphrase" : "Use the recovery code"}
          </Button>
        </div>
      )}
      {recovered && (
        <PassphraseDialog why="The code has opened your vault." current={secret} onClose={onOpen} />
      )}
    </Gate>
  );
}
