import { MessageCircleQuestion } from "lucide-react";
import { useCallback, useState } from "react";
import { useLoaded } from "../controls/useLoaded";
import { commands, type Document } from "../ipc/bindings";
import { Outline } from "../viewer/Outline";
import { openPassage } from "../viewer/place";
import "./summary.css";

interface Props {
  document: Document;
  /** Missing while no question can be asked. */
  onAsk?: (question: string) => void;
}

/** A document at a glance, in its own words. It needs no model, so it shows at once. */
export function Overview({ document, onAsk }: Props) {
  // Each look at the library gives a new object for the same document.
  const [first, setFirst] = useState(document);
  if (first.reading !== document.reading) setFirst(document);
  const { value } = useLoaded(useCallback(() => commands.overview(first), [first]));
  if (!value) return null;
  return (
    <div className="overview">
      {value.questions.length > 0 && (
        <section className="first-questions" aria-label="Questions to ask">
          <h2 className="eyebrow">Questions to ask</h2>
          {value.questions.map((question) => (
            <button
              key={question}
              type="button"
              disabled={!onAsk}
              onClick={() => onAsk?.(question)}
            >
              <MessageCircleQuestion aria-hidden />
              <span dir="auto">{question}</span>
            </button>
          ))}
        </section>
      )}
      {value.key_sentences.length > 0 && (
        <section className="key-sentences" aria-label="Key sentences">
          <h2 className="eyebrow">Key sentences, in the document’s own words</h2>
          {value.key_sentences.map((sentence, index) => (
            <p key={index} dir="auto">
              {sentence.quote}{" "}
              <button type="button" className="citation" onClick={() => openPassage(sentence)}>
                <span className="citation-place">{sentence.place}</span>
              </button>
            </p>
          ))}
        </section>
      )}
      {value.outline.length > 1 && (
        <section aria-label="Outline">
          <h2 className="eyebrow">Outline</h2>
          <Outline
            headings={value.outline}
            onChoose={(heading) =>
              openPassage({ ...heading, document: document.id, file: document.file })
            }
          />
        </section>
      )}
    </div>
  );
}
