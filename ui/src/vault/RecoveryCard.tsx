import { Download, Printer } from "lucide-react";
import { useEffect, useRef } from "react";
import { createPortal } from "react-dom";
import { attempt } from "../controls/alerts";
import { Button } from "../controls/Button";
import { CopyButton } from "../controls/CopyButton";
import { showToast } from "../controls/toasts";
import { commands, SENTENCES } from "../ipc/bindings";
import "./recovery.css";

async function save() {
  if (await commands.saveRecoveryCode())
    showToast({
      text: "The code is saved. Now move that file off this computer.",
    });
}

export function RecoveryCard({ code }: { code: string }) {
  // The focus starts on the code, so that a second Enter can't skip it.
  const card = useRef<HTMLElement>(null);
  useEffect(() => card.current?.focus(), []);
  return (
    <section ref={card} className="recovery" aria-label="Recovery code" tabIndex={-1}>
      <code>{code}</code>
      <div className="recovery-actions">
        <CopyButton text={code} />
        <Button icon={Download} onClick={() => attempt(save())}>
          Save…
        </Button>
        <Button icon={Printer} onClick={() => attempt(commands.print())}>
          Print…
        </Button>
      </div>
      {createPortal(
        <div className="print-sheet recovery-sheet">
          <h1>Carrel recovery code</h1>
          <code>{code}</code>
          <p>{SENTENCES.keep_code_apart}</p>
        </div>,
        document.body,
      )}
    </section>
  );
}
