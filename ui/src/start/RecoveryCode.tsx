import { attempt } from "../controls/alerts";
import { Button } from "../controls/Button";
import { commands } from "../ipc/bindings";
import { ModelSetup } from "../models/ModelSetup";
import { RecoveryCard } from "../vault/RecoveryCard";
import { Gate } from "./Gate";

export function RecoveryCode({ code, onDone }: { code: string; onDone: () => void }) {
  return (
    <Gate
      title="Keep your recovery code"
      lead="If your passphrase or keychain is ever lost, this code is the only way back to your chats and documents. Carrel shows it until you have saved it."
    >
      <RecoveryCard code={code} />
      <Button
        look="primary"
        className="button-large"
        // A full disk must not keep the user out. The code is then shown again next time.
        onClick={() => attempt(commands.confirmRecoveryCode().finally(onDone))}
      >
        I have saved it
      </Button>
      <ModelSetup />
    </Gate>
  );
}
