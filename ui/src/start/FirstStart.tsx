import { ArchiveRestore, Check, Cpu } from "lucide-react";
import { useState, type SubmitEvent } from "react";
import { attempt } from "../controls/alerts";
import { Button } from "../controls/Button";

import { Note } from "../controls/Note";

import { Switch } from "../controls/Switch";
import { commands, SHORTEST_PASSPHRASE, type ModelEntry } from "../ipc/bindings";
import { toError } from "../ipc/error";
import {
  findModel,
  installFirstModels,
  isInstalled,
  resumable,
  showChooser,
  useModels,
} from "../models/models";
import { ImportModel, ModelSetup } from "../models/ModelSetup";
import { RestoreDialog } from "../vault/RestoreDialog";
import { useNewPassphrase } from "../vault/useNewPassphrase";
import { fileSize } from "../words/quantities";
import { Gate } from "./Gate";

interface Props {
  keychain: boolean;
  onCreated: (recoveryCode: string) => void;
  onRestored: (outcome: string) => void;
}

export function FirstStart({ onCreated, onRestored, ...props }: Props) {
  // A keychain can answer, and still refuse to hold anything.
  const [keychain, setKeychain] = useState(props.keychain);
  const models = useModels();
  const { list, setup, refused, choosing } = models;
  const passphrase = useNewPassphrase("Passphrase", true);
  const [withStandIn, setWithStandIn] = useState(true);
  const [restoring, setRestoring] = useState(false);
  const [error, setError] = useState<string | null>(null);
  const [busy, setBusy] = useState(false);

  const model = findModel(list, list?.active ?? list?.recommended);
  // A model that is on its way, paused or in question takes the recommended one's place.
  const hasChosen = setup !== null || refused !== null || resumable(models).length > 0;
  const mustDownload = !list?.active && !hasChosen;
  const standIn = findModel(list, list?.stand_in);

  const start = async (event: SubmitEvent) => {
    event.preventDefault();
    const chosen = keychain ? null : passphrase.take();
    if (!keychain && chosen === null) return;
    setBusy(true);
    try {
      onCreated(await commands.createVault(chosen));
      // The download runs while the user writes down the recovery code.
      if (mustDownload && model)
        attempt(installFirstModels(model, withStandIn ? standIn : undefined));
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
        {model && !hasChosen && <ModelCard model={model} />}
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
      {restoring && <RestoreDialog onRestored={onRestored} onClose={() => setRestoring(false)} />}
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
        {model.waiting && <span>Here it reads {model.waiting.in_words}.</span>}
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
