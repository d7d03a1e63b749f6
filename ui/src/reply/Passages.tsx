import type { Citation } from "../ipc/types";
import { openPassage } from "../viewer/place";

interface Props {
  title: string;
  passages: Citation[];
  /** Shows all of each passage, and not only its start. */
  whole?: boolean;
  onOpen?: () => void;
}

/** The documents' own words, each of which opens its page. */
export function Passages({ title, passages, whole = false, onOpen }: Props) {
  const open = (passage: Citation) => {
    onOpen?.();
    openPassage(passage);
  };
  return (
    passages.length > 0 && (
      <section className="passages" aria-label={title} data-whole={whole}>
        {!whole && <h2 className="eyebrow">{title}</h2>}
        <ul>
          {passages.map((passage, index) => (
            <li key={index}>
              <button type="button" className="passage-card" onClick={() => open(passage)}>
                <span className="passage-place">
                  <span className="truncate">{passage.file}</span>
                  <span>p. {passage.page}</span>
                </span>
                <span className="passage-text" dir="auto">
                  {passage.quote}
                </span>
              </button>
            </li>
          ))}
        </ul>
      </section>
    )
  );
}
