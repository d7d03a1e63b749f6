import type { ReactNode } from "react";
import icon from "../../../icons/icon.svg";
import "./start.css";

/** The frame of every screen that comes before the chats. */
export function Gate({
  title,
  lead,
  children,
}: {
  title: string;
  lead: string;
  children?: ReactNode;
}) {
  return (
    <main className="gate">
      <div className="gate-column">
        <header>
          <img src={icon} alt="" draggable={false} />
          <h1>{title}</h1>
          <p>{lead}</p>
        </header>
        {children}
      </div>
    </main>
  );
}
