import { CircleAlert, Info, TriangleAlert, X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "./Button";

const ICONS = { info: Info, warning: TriangleAlert, error: CircleAlert };

interface Props {
  tone?: keyof typeof ICONS;
  onDismiss?: () => void;
  children: ReactNode;
}

export function Note({ tone = "info", onDismiss, children }: Props) {
  const Icon = ICONS[tone];
  return (
    <div className={`note note-${tone}`} role={tone === "error" ? "alert" : "status"}>
      <Icon aria-hidden />
      <div className="note-text">{children}</div>
      {onDismiss && <IconButton icon={X} label="Dismiss" onClick={onDismiss} />}
    </div>
  );
}
