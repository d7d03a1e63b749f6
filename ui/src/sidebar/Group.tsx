import type { ReactNode } from "react";

export function Group({ heading, children }: { heading: string; children: ReactNode }) {
  return (
    <section className="sidebar-group">
      <h2 className="eyebrow">{heading}</h2>
      <ul aria-label={heading}>{children}</ul>
    </section>
  );
}
