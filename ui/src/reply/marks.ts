import type { Citation, Doubt, Message } from "../ipc/types";

export interface Source {
  citation: Citation;
  /** Whether its words and numbers match the claim. If not, it is only the closest passage. */
  matches: boolean;
}

/** The sources of the claim that ends at `offset` in the message's text. */
export interface Mark {
  offset: number;
  sources: Source[];
  doubts: Doubt[];
}

/** A mark after each claim that has a source or a doubt, in order, with one source for each page. */
export function findMarks({
  text,
  claims,
  citations,
}: Pick<Message, "text" | "claims" | "citations">): Mark[] {
  const marks: Mark[] = [];
  let offset = 0;
  for (const claim of claims) {
    const start = text.indexOf(claim.text, offset);
    if (start < 0) continue;
    offset = start + claim.text.length;
    const sources = claim.citations
      .flatMap((index) => citations[index] ?? [])
      .filter(
        (citation, index, all) => all.findIndex((other) => samePage(citation, other)) === index,
      )
      .slice(0, claim.supported ? undefined : 1)
      .map((citation) => ({ citation, matches: claim.supported }));
    const { doubts } = claim;
    if (sources.length + doubts.length > 0) marks.push({ offset, sources, doubts });
  }
  return marks;
}

const samePage = (a: Citation, b: Citation) => a.document === b.document && a.page === b.page;

export const verdict = (elsewhere: boolean) =>
  elsewhere ? "not in the cited passage" : "not found in the documents";

/** For the clipboard: the text with a number after each claim, and the quotes listed below it. */
export function withSources(message: Pick<Message, "text" | "claims" | "citations">): string {
  const cited: Citation[] = [];
  const numberOf = (citation: Citation) => cited.indexOf(citation) + 1 || cited.push(citation);
  let [text, from] = ["", 0];
  for (const { offset, sources, doubts } of findMarks(message)) {
    const marks = [
      ...sources.map(
        ({ citation, matches }) => `${matches ? "" : "closest: "}${numberOf(citation)}`,
      ),
      ...doubts.map((doubt) => `“${doubt.text}” ${verdict(doubt.elsewhere)}`),
    ];
    text += message.text.slice(from, offset) + marks.map((mark) => ` [${mark}]`).join("");
    from = offset;
  }
  const list = cited.map(
    ({ file, page, quote }, index) =>
      `[${index + 1}] ${file}, p. ${page}: “${quote.replace(/\s+/g, " ")}”`,
  );
  return [text + message.text.slice(from), list.join("\n")].filter(Boolean).join("\n\n");
}
