import { useState } from "react";
import { attempt } from "../controls/alerts";
import { Button } from "../controls/Button";
import { Confirm } from "../controls/Dialog";
import { commands } from "../ipc/bindings";
import { RestoreDialog } from "../vault/RestoreDialog";
import { Gate } from "./Gate";

interface Props {
  message: string;
  onRestored: (outcome: string) => void;
  onStartedOver: () => void;
}

export function Damaged({ message, onRestored, onStartedOver }: Props) {
  const [dialog, setDialog] = useState<"restore" | "start over" | null>(null);
  const close = () => setDialog(null);
  return (
    <Gate title="Your vault needs mending" lead={message}>
      <p className="gate-detail">
        A backup brings it back. If only the key file is damaged, your newer work is kept too.
        Nothing is deleted.
      </p>
      <Button look="primary" className="button-large" onClick={() => setDialog("restore")}>
        Restore a backup
      </Button>
      <div className="gate-other">
        <Button look="quiet" onClick={() => location.reload()}>
          Try to open it again
        </Button>
        <Button look="quiet" onClick={() => setDialog("start over")}>
          I have no backup
        </Button>
      </div>
      {dialog === "restore" && <RestoreDialog onRestored={onRestored} onClose={close} />}
      {dialog === "start over" && (
        <Confirm
          title="Start with an empty vault?"
          description="Your chats and documents will not be in it. The damaged files are moved to a folder of their own, inside Carrel’s data folder, and your models stay."
          action="Start over"
          onConfirm={() => attempt(commands.startOver().then(onStartedOver))}
          onClose={close}
        />
      )}
    </Gate>
  );
}
