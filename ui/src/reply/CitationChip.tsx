import { openPassage, useViewer } from "../viewer/place";
import type { Source } from "./marks";

export function CitationChip({
  source: { citation, matches },
  named,
}: {
  source: Source;
  named: boolean;
}) {
  const { document, file, page, quote } = citation;
  const shown = useViewer(
    ({ place }) =>
      place?.document === document && place.passage?.page === page && place.passage.quote === quote,
  );
  const checked = matches
    ? "Most of this sentence’s words, and all of its numbers, are in this passage:"
    : "This is the closest passage, but it doesn’t match the sentence well. Check it yourself:";
  return (
    <button
      type="button"
      className={matches ? "citation" : "citation citation-closest"}
      aria-label={`${matches ? "Source" : "Closest passage"}: ${named ? `${file} p. ${page}` : `p. ${page} of ${file}`}`}
      aria-current={shown}
      title={`${checked}\n\n${quote}`}
      onClick={() => openPassage(citation)}
    >
      {!matches && <span>closest passage, </span>}
      {named && <span className="truncate">{file} </span>}
      <span>p. {page}</span>
    </button>
  );
}
