import { Check, Cpu } from "lucide-react";
import { useState, type SubmitEvent } from "react";
import { attempt } from "../controls/alerts";
import { Button } from "../controls/Button";
import { Field } from "../controls/Field";
import { Note } from "../controls/Note";
import { createVault } from "../ipc/commands";
import { toError } from "../ipc/error";
import type { ModelEntry } from "../ipc/types";
import { findModel, installModel, isInstalled, showChooser, useModels } from "../models/models";
import { ImportModel, ModelSetup } from "../models/ModelSetup";
import { fileSize } from "../words/quantities";
import { Gate } from "./Gate";
import { checkPassphrase, SHORTEST_PASSPHRASE, type PassphraseFault } from "./passphrase";

interface Props {
  keychain: boolean;
  onCreated: (recoveryCode: string) => void;
}

export function FirstStart({ keychain, onCreated }: Props) {
  const { list, setup, choosing } = useModels();
  const [first, setFirst] = useState("");
  const [second, setSecond] = useState("");
  const [fault, setFault] = useState<PassphraseFault | null>(null);
  const [error, setError] = useState<string | null>(null);
  const [busy, setBusy] = useState(false);

  const model = findModel(list, list?.active ?? list?.recommended);
  const mustDownload = !list?.active && !setup;

  const start = async (event: SubmitEvent) => {
    event.preventDefault();
    const found = keychain ? null : checkPassphrase(first, second);
    setFault(found);
    if (found) return;
    setBusy(true);
    try {
      onCreated(await createVault(keychain ? null : first));
      // The download runs while the user writes down the recovery code.
      if (mustDownload) attempt(installModel(null));
    } catch (thrown) {
      setError(toError(thrown).message);
      setBusy(false);
    }
  };

  return (
    <Gate
      title="Welcome to Carrel"
      lead="A private desk for your documents. The model runs on this computer, and nothing that you read or ask leaves it."
    >
      <form className="gate-form" onSubmit={(event) => void start(event)}>
        {model && !setup && <ModelCard model={model} />}
        {!choosing && <ModelSetup />}
        {!keychain && (
          <fieldset className="gate-passphrase">
            <legend>
              Choose a passphrase of {SHORTEST_PASSPHRASE} characters or more. It encrypts your
              chats and documents.
            </legend>
            <Field
              label="Passphrase"
              name="passphrase"
              type="password"
              focused
              value={first}
              error={fault?.first}
              onChange={setFirst}
            />
            <Field
              label="Once more"
              name="repeat"
              type="password"
              value={second}
              error={fault?.second}
              onChange={setSecond}
            />
          </fieldset>
        )}
        {error && <Note tone="error">{error}</Note>}
        <Button type="submit" look="primary" className="button-large" disabled={busy}>
          {mustDownload ? "Download and start" : "Start"}
        </Button>
      </form>
      <div className="gate-other">
        <Button look="quiet" icon={Cpu} onClick={() => showChooser(true)}>
          Choose another model
        </Button>
        <ImportModel look="quiet" />
      </div>
    </Gate>
  );
}

function ModelCard({ model }: { model: ModelEntry }) {
  return (
    <section className="gate-model" aria-label="Model">
      <div className="model-text">
        <span className="eyebrow">
          {isInstalled(model) ? "Your model" : "Recommended for this computer"}
        </span>
        <strong>{model.name}</strong>
        <span>{model.about}</span>
      </div>
      {isInstalled(model) ? (
        <span className="model-active">
          <Check aria-hidden /> Ready
        </span>
      ) : (
        <span className="badge">{fileSize(model.download_bytes)}</span>
      )}
    </section>
  );
}
