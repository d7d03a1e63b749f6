import type { Citation } from "../ipc/bindings";
import { openPassage, useViewer } from "../viewer/place";
import { quoteOf } from "./quote";

interface Props {
  citation: Citation;
  named: boolean;
}

export function CitationChip({ citation, named }: Props) {
  const { document, file, page, place, quote, bytes } = citation;
  const shown = useViewer(
    ({ place: open }) =>
      open?.document === document &&
      open.passage?.page === page &&
      open.passage.quote === quote &&
      open.passage.bytes?.start === bytes?.start,
  );
  const misread = citation.doubtful.map((figure) => `\n\n“${figure}” may have been misread.`);
  return (
    <button
      type="button"
      className="citation"
      dir="ltr"
      aria-label={`Open ${named ? `${file} ${place}` : `${place} of ${file}`}`}
      aria-current={shown}
      title={`${quoteOf(citation)}${misread.join("")}`}
      onClick={() => openPassage(citation)}
    >
      {named && <span className="truncate">{file} </span>}
      <span className="citation-place">{place}</span>
    </button>
  );
}
