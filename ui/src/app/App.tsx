import { Component, useEffect, useState, type ReactNode } from "react";
import { useTemporary } from "../chat/temporary";
import { report } from "../controls/alerts";
import { AlertStack } from "../controls/AlertStack";
import { Button } from "../controls/Button";
import { useLoaded } from "../controls/useLoaded";
import { commands, type VaultState } from "../ipc/bindings";
import { onLocking } from "../ipc/events";
import { toError } from "../ipc/error";
import { ModelChooser } from "../models/ModelChooser";
import { refreshModels, useModels } from "../models/models";
import { refreshPreferences } from "../settings/preferences";
import { Damaged } from "../start/Damaged";
import { FirstStart } from "../start/FirstStart";
import { Gate } from "../start/Gate";
import { RecoveryCode } from "../start/RecoveryCode";
import { Unlock } from "../start/Unlock";
import { useLocking } from "../vault/guarding";
import { watchUser } from "./actions";
import { Workspace } from "./Workspace";

export function App() {
  const choosing = useModels((models) => models.choosing);
  const locking = useLocking();
  useEffect(watchUser, []);
  useEffect(() => onLocking(() => useLocking.setState(true, true)), []);
  if (locking) return <Gate title="Carrel is locked" lead="Its work is being stopped and saved." />;
  return (
    <Boundary>
      <Screen />
      {choosing && <ModelChooser />}
      <AlertStack />
    </Boundary>
  );
}

/** What stands between the user and the workspace. */
type Stage =
  | Exclude<VaultState, { state: "open" | "temporary" }>
  | { state: "damaged"; message: string }
  | { state: "restored"; outcome: string }
  | { state: "owed"; code: string }
  | { state: "ready" };

async function readStage(): Promise<Stage> {
  try {
    const vault = await commands.vaultState();
    useTemporary.setState(vault.state === "temporary", true);
    if (vault.state === "missing" || vault.state === "locked") return vault;
    const code = await commands.owedRecoveryCode();
    return code === null ? { state: "ready" } : { state: "owed", code };
  } catch (thrown) {
    const { code, message } = toError(thrown);
    if (code === "damaged") return { state: "damaged", message };
    throw thrown;
  }
}

async function start() {
  // A damaged models folder must not keep the user from their chats.
  const [stage] = await Promise.all([
    readStage(),
    refreshPreferences(),
    refreshModels().catch(report),
  ]);
  return stage;
}

function Screen() {
  const { value: first, error } = useLoaded(start);
  const [later, setStage] = useState<Stage>();
  const goOn = () => void readStage().then(setStage, report);
  const onRestored = (outcome: string) => setStage({ state: "restored", outcome });
  const stage = later ?? first;

  if (error) return <Failure title="Carrel can’t start" message={error} />;
  switch (stage?.state) {
    case undefined:
      return <Opening />;
    case "missing":
      return (
        <FirstStart
          keychain={stage.keychain}
          onCreated={(code) => setStage({ state: "owed", code })}
          onRestored={onRestored}
        />
      );
    case "locked":
      return (
        <Unlock
          passphrase={stage.passphrase}
          onOpen={goOn}
          onDamaged={(message) => setStage({ state: "damaged", message })}
        />
      );
    case "damaged":
      return <Damaged message={stage.message} onRestored={onRestored} onStartedOver={goOn} />;
    case "restored":
      return (
        <Gate title="Your vault is back" lead={stage.outcome}>
          <Button look="primary" className="button-large" autoFocus onClick={goOn}>
            Continue
          </Button>
        </Gate>
      );
    case "owed":
      return <RecoveryCode code={stage.code} onDone={() => setStage({ state: "ready" })} />;
    case "ready":
      return <Workspace />;
  }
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
