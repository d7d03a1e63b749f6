import { useState } from "react";
import type { PageOutline } from "../ipc/bindings";
import { goTo } from "./place";

/** Takes a page's number, or a printed label such as "iv" or "A-2". */
export function Pager({ page, outlines }: { page: number; outlines: PageOutline[] }) {
  const [typed, setTyped] = useState<string | null>(null);
  const pages = outlines.length;
  const commit = () => {
    const wanted = typed?.trim().toLowerCase();
    setTyped(null);
    if (!wanted) return;
    const to = /^\d+$/.test(wanted)
      ? Math.min(Math.max(Number(wanted), 1), pages)
      : outlines.findIndex(({ label }) => label?.toLowerCase() === wanted) + 1;
    if (to > 0) goTo({ page: to });
  };
  const { size, label } = outlines[page - 1] ?? {};
  return (
    <div className="viewer-group viewer-pager">
      {size && label && (
        <span className="truncate" title="The number that is printed on this page">
          {label}
        </span>
      )}
      <input
        aria-label={`Go to a page, of ${pages}`}
        autoComplete="off"
        spellCheck={false}
        style={{ width: `${Math.max(String(pages).length, 2) + 2}ch` }}
        value={typed ?? page}
        onChange={({ target }) => setTyped(target.value)}
        onFocus={({ target }) => target.select()}
        onBlur={commit}
        onKeyDown={({ key }) => {
          if (key === "Enter") commit();
        }}
      />
      <span aria-hidden>/ {pages}</span>
    </div>
  );
}
