const LEAD = 30;

/**
 * The passage from shortly before the first word of the query that it holds. Odd pieces are the
 * matches. Search also finds other forms of a word, so there may be none.
 */
export function excerpt(passage: string, query: string): string[] {
  const text = passage.replace(/\s+/g, " ").trim();
  const words = query.match(/[\p{L}\p{N}]+/gu) ?? [];
  const long = words.filter((word) => word.length > 3);
  if (words.length === 0) return [text];
  // "12500" finds "12,500", and "sublease" finds "sub-lease".
  const spellings = (word: string) =>
    word.replace(/\d(?=\d)/g, "$&,?").replace(/\p{L}(?=\p{L})/gu, "$&-?");
  const pattern = new RegExp(
    `(${(long.length > 0 ? long : words).map(spellings).join("|")})`,
    "iu",
  );

  const first = text.search(pattern);
  if (first <= LEAD) return text.split(pattern);
  const space = text.indexOf(" ", first - LEAD);
  return `…${text.slice(space >= 0 && space < first ? space + 1 : first)}`.split(pattern);
}
