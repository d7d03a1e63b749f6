import type { Citation } from "../ipc/bindings";
import { openPassage, useViewer } from "../viewer/place";
import { quoteOf } from "./quote";

interface Props {
  citation: Citation;
  /** The word that goes before a passage that doesn't bear its sentence out. */
  hedge: string | null;
  named: boolean;
}

export function CitationChip({ citation, hedge, named }: Props) {
  const { document, file, page, place, quote, bytes } = citation;
  const shown = useViewer(
    ({ place: open }) =>
      open?.document === document &&
      open.passage?.page === page &&
      open.passage.quote === quote &&
      open.passage.bytes?.start === bytes?.start,
  );
  const checked = hedge
    ? "This is the closest passage, but it doesn’t match the sentence well. Check it yourself:"
    : "Most of this sentence’s words, and all of its numbers, are in this passage:";
  const misread = citation.doubtful.map((figure) => `\n\n“${figure}” may have been misread.`);
  return (
    <button
      type="button"
      className={hedge ? "citation citation-closest" : "citation"}
      aria-label={`${hedge ?? "Source:"} ${named ? `${file} ${place}` : `${place} of ${file}`}`}
      aria-current={shown}
      title={`${checked}\n\n${quoteOf(citation)}${misread.join("")}`}
      onClick={() => openPassage(citation)}
    >
      {hedge && <span>{hedge} </span>}
      {named && <span className="truncate">{file} </span>}
      <span className="citation-place">{place}</span>
    </button>
  );
}
