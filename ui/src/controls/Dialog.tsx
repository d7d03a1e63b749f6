import * as Radix from "@radix-ui/react-dialog";
import { X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button, IconButton } from "./Button";

interface DialogProps {
  title: string;
  description: ReactNode;
  wide?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, description, wide, onClose, children }: DialogProps) {
  const [opener] = useState(() => document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="scrim" />
        <Radix.Content
          className={wide ? "dialog dialog-wide" : "dialog"}
          onCloseAutoFocus={() => {
            if (opener instanceof HTMLElement) opener.focus();
          }}
        >
          <Radix.Title className="dialog-title">{title}</Radix.Title>
          <Radix.Description className="dialog-description">{description}</Radix.Description>
          {children}
          <IconButton className="dialog-close" icon={X} label="Close" onClick={onClose} />
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface ConfirmProps extends Omit<DialogProps, "children" | "wide"> {
  action: string;
  look?: "primary" | "danger";
  onConfirm: () => void;
  children?: ReactNode;
}

export function Confirm({ action, look = "danger", onConfirm, children, ...dialog }: ConfirmProps) {
  const confirm = () => {
    dialog.onClose();
    onConfirm();
  };
  return (
    <Dialog {...dialog}>
      {children}
      <div className="dialog-actions">
        <Button onClick={dialog.onClose}>Cancel</Button>
        <Button look={look} onClick={confirm}>
          {action}
        </Button>
      </div>
    </Dialog>
  );
}
