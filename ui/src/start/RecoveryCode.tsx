import { useEffect, useRef } from "react";
import { Button } from "../controls/Button";
import { CopyButton } from "../controls/CopyButton";
import { ModelSetup } from "../models/ModelSetup";
import { Gate } from "./Gate";

export function RecoveryCode({ code, onDone }: { code: string; onDone: () => void }) {
  // The focus starts on the code, so that a second Enter can't skip it.
  const card = useRef<HTMLElement>(null);
  useEffect(() => card.current?.focus(), []);
  return (
    <Gate
      title="Keep your recovery code"
      lead="If your passphrase or keychain is ever lost, this code is the only way back to your chats and documents. It is shown only now."
    >
      <section ref={card} className="recovery" aria-label="Recovery code" tabIndex={-1}>
        <code>{code}</code>
        <CopyButton text={code} />
      </section>
      <Button look="primary" className="button-large" onClick={onDone}>
        I have saved it
      </Button>
      <ModelSetup />
    </Gate>
  );
}
