import type { ReactNode } from "react";

/** Sets the user's own text apart from Carrel's words. */
export function DraftFrame({ children }: { children: ReactNode }) {
  return (
    <div className="draft-frame">
      <h2 className="eyebrow">Your draft</h2>
      {children}
    </div>
  );
}

/** What a screen reader calls a reply. */
export const replyName = (isDraft: boolean) => (isDraft ? "Your draft, checked" : "Carrel");
