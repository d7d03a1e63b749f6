import type { ReactNode } from "react";

interface Props {
  heading: string;
  /** A button beside the heading. */
  action?: ReactNode;
  children: ReactNode;
}

export function Group({ heading, action, children }: Props) {
  return (
    <section className="sidebar-group">
      <header>
        <h2 className="eyebrow">{heading}</h2>
        {action}
      </header>
      <ul aria-label={heading}>{children}</ul>
    </section>
  );
}
