import { Blocks } from "../blocks/Blocks";
import type { Citation } from "../ipc/bindings";
import { openPassage } from "../viewer/place";
import { quoteOf } from "./quote";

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
            <li key={index} className="passage-card">
              <button type="button" className="passage-place" onClick={() => open(passage)}>
                <span className="truncate">{passage.file}</span>
                <span className="truncate">{passage.place}</span>
              </button>
              {passage.blocks.length > 0 ? (
                <div className="passage-blocks">
                  <Blocks blocks={passage.blocks} />
                </div>
              ) : (
                <p className="passage-text" dir="auto">
                  {quoteOf(passage)}
                </p>
              )}
            </li>
          ))}
        </ul>
      </section>
    )
  );
}
