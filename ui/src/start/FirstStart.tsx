import { ArchiveRestore, Check, Cpu } from "lucide-react";
import { useState, type SubmitEvent } from "react";
import { attempt } from "../controls/alerts";
import { Button } from "../controls/Button";

import { Note } from "../controls/Note";
import { PromptDialog } from "../controls/PromptDialog";
import { Switch } from "../controls/Switch";
import { toError } from "../ipc/error";
import type { ModelEntry } from "../ipc/types";
import { createVault, restore } from "../ipc/vault";
import {
  findModel,
  installFirstModels,
  isInstalled,
  showChooser,
  useModels,
} from "../models/models";
import { ImportModel, ModelSetup } from "../models/ModelSetup";
import { SHORTEST_PASSPHRASE, useNewPassphrase } from "../vault/useNewPassphrase";
import { fileSize } from "../words/quantities";
import { Gate } from "./Gate";

interface Props {
  keychain: boolean;
  onCreated: (recoveryCode: string) => void;
  onRestored: () => void;
}

export function FirstStart({ onCreated, onRestored, ...props }: Props) {
  // A keychain can answer, and still refuse to hold anything.
  const [keychain, setKeychain] = useState(props.keychain);
  const { list, setup, choosing } = useModels();
  const passphrase = useNewPassphrase("Passphrase", true);
  const [withStandIn, setWithStandIn] = useState(true);
  const [restoring, setRestoring] = useState(false);
  const [error, setError] = useState<string | null>(null);
  const [busy, setBusy] = useState(false);

  const model = findModel(list, list?.active ?? list?.recommended);
  const mustDownload = !list?.active && !setup;
  const standIn = findModel(list, list?.stand_in);

  const start = async (event: SubmitEvent) => {
    event.preventDefault();
    const chosen = keychain ? null : passphrase.take();
    if (!keychain && chosen === null) return;
    setBusy(true);
    try {
      onCreated(await createVault(chosen));
      // The download runs while the user writes down the recovery code.
      if (mustDownload) attempt(installFirstModels(withStandIn));
    } catch (thrown) {
      const { code, message } = toError(thrown);
      if (code === "passphrase_needed") setKeychain(false);
      setError(
        code === "passphrase_needed"
          ? "This computer’s keychain can’t be used, so Carrel needs a passphrase."
          : message,
      );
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
        {mustDownload && standIn && (
          <Switch
            label={`Also get ${standIn.name} (${fileSize(standIn.download_bytes)}), which takes over when this computer is hot`}
            on={withStandIn}
            onChange={setWithStandIn}
          />
        )}
        {!choosing && <ModelSetup />}
        {!keychain && (
          <fieldset className="gate-passphrase">
            <legend>
              Choose a passphrase of {SHORTEST_PASSPHRASE} characters or more. It encrypts your
              chats and documents.
            </legend>
            {passphrase.fields}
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
        <Button look="quiet" icon={ArchiveRestore} onClick={() => setRestoring(true)}>
          Restore a backup
        </Button>
      </div>
      {restoring && (
        <PromptDialog
          title="Restore a backup"
          description="Give the passphrase that you had when you made it, or your recovery code. Then choose the file."
          label="Passphrase or recovery code"
          type="password"
          action="Choose the backup…"
          save={async (secret) => (await restore(secret)) && onRestored()}
          onClose={() => setRestoring(false)}
        />
      )}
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
