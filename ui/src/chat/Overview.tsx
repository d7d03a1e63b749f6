import { useCallback } from "react";
import { useLoaded } from "../controls/useLoaded";
import { overview } from "../ipc/commands";
import type { Document } from "../ipc/types";
import { openDocument, openPassage } from "../viewer/place";
import "./summary.css";

/** A document at a glance, in its own words. It needs no model, so it shows at once. */
export function Overview({ document }: { document: Document }) {
  const { id } = document;
  const { value } = useLoaded(useCallback(() => overview(id), [id]));
  if (!value) return null;
  return (
    <div className="overview">
      {value.key_sentences.length > 0 && (
        <section className="key-sentences" aria-label="Key sentences">
          <h2 className="eyebrow">Key sentences, in the document’s own words</h2>
          {value.key_sentences.map((sentence, index) => (
            <p key={index} dir="auto">
              {sentence.quote}{" "}
              <button type="button" className="citation" onClick={() => openPassage(sentence)}>
                p. {sentence.page}
              </button>
            </p>
          ))}
        </section>
      )}
      {value.outline.length > 1 && (
        <section className="outline" aria-label="Outline">
          <h2 className="eyebrow">Outline</h2>
          {value.outline.map(({ text, page }, index) => (
            <button key={index} type="button" onClick={() => openDocument(document, page)}>
              <span className="truncate" dir="auto">
                {text}
              </span>
              <span>p. {page}</span>
            </button>
          ))}
        </section>
      )}
    </div>
  );
}
