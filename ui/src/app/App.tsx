import { Component, useEffect, useState, type ReactNode } from "react";
import { useTemporary } from "../chat/temporary";
import { report } from "../controls/alerts";
import { AlertStack } from "../controls/AlertStack";
import { Button } from "../controls/Button";
import { useLoaded } from "../controls/useLoaded";
import { toError } from "../ipc/error";
import { vaultState } from "../ipc/vault";
import { ModelChooser } from "../models/ModelChooser";
import { refreshModels, useModels } from "../models/models";
import { refreshPreferences } from "../settings/preferences";
import { FirstStart } from "../start/FirstStart";
import { Gate } from "../start/Gate";
import { RecoveryCode } from "../start/RecoveryCode";
import { Unlock } from "../start/Unlock";
import { watchUser } from "./actions";
import { Workspace } from "./Workspace";

export function App() {
  const choosing = useModels((models) => models.choosing);
  useEffect(watchUser, []);
  return (
    <Boundary>
      <Screen />
      {choosing && <ModelChooser />}
      <AlertStack />
    </Boundary>
  );
}

async function start() {
  // A damaged models folder must not keep the user from their chats.
  const [vault] = await Promise.all([
    vaultState(),
    refreshPreferences(),
    refreshModels().catch(report),
  ]);
  useTemporary.setState(vault.state === "temporary", true);
  return vault;
}

function Screen() {
  const { value: vault, error } = useLoaded(start);
  const [recoveryCode, setRecoveryCode] = useState<string | null>(null);
  const [opened, setOpened] = useState(false);
  const open = () => {
    setRecoveryCode(null);
    setOpened(true);
  };

  if (error) return <Failure title="Carrel can’t start" message={error} />;
  if (!vault) return <Opening />;
  if (opened || vault.state === "open" || vault.state === "temporary") return <Workspace />;
  if (recoveryCode) return <RecoveryCode code={recoveryCode} onDone={open} />;
  if (vault.state === "locked") return <Unlock passphrase={vault.passphrase} onOpen={open} />;
  return <FirstStart keychain={vault.keychain} onCreated={setRecoveryCode} onRestored={open} />;
}

/** Fades in late, so it is seen only when the keychain keeps the user waiting. */
function Opening() {
  return (
    <p className="opening" role="status">
      Opening Carrel…
    </p>
  );
}

function Failure({ title, message }: { title: string; message: string }) {
  return (
    <Gate title={title} lead={message}>
      <Button look="primary" className="button-large" onClick={() => location.reload()}>
        Try again
      </Button>
    </Gate>
  );
}

/** Without this, a fault in rendering leaves a blank window. */
class Boundary extends Component<{ children: ReactNode }, { error: string | null }> {
  override state: { error: string | null } = { error: null };

  static getDerivedStateFromError(thrown: unknown) {
    return { error: toError(thrown).message };
  }

  override render() {
    const { error } = this.state;
    if (error === null) return this.props.children;
    return (
      <Failure title="The window ran into a fault" message={`Your chats are safe. ${error}`} />
    );
  }
}
