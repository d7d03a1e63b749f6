import { ArrowLeft } from "lucide-react";
import { useEffect, useRef, type ReactNode } from "react";
import { IconButton } from "../controls/Button";
import "./pane.css";

interface Props {
  title: string;
  leading: ReactNode;
  onBack?: () => void;
  /** The buttons that end its header. */
  actions?: ReactNode;
  children: ReactNode;
}

/** The frame of a screen that stands in the chat's place. It takes the focus when it opens. */
export function Pane({ title, leading, onBack, actions, children }: Props) {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus(), []);
  return (
    <main className="chat pane">
      <header className="chat-header">
        {leading}
        {onBack && <IconButton icon={ArrowLeft} label="Back" onClick={onBack} />}
        <h1 ref={heading} className="truncate" dir="auto" title={title} tabIndex={-1}>
          {title}
        </h1>
        {actions}
      </header>
      {children}
    </main>
  );
}
