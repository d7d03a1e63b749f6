import { PromptDialog } from "../controls/PromptDialog";
import { commands } from "../ipc/bindings";

export function RestoreDialog(props: {
  onRestored: (outcome: string) => void;
  onClose: () => void;
}) {
  const save = async (secret: string) => {
    const restored = await commands.restore(secret);
    if (restored) props.onRestored(restored.outcome);
  };
  return (
    <PromptDialog
      title="Restore a backup"
      description="Give the passphrase or the recovery code that you had when you made it. Then choose the file."
      label="Passphrase or recovery code"
      type="password"
      action="Choose the backup…"
      save={save}
      onClose={props.onClose}
    />
  );
}
