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
  const pattern = new RegExp(`(${(long.length > 0 ? long : words).join("|")})`, "iu");

  const first = text.search(pattern);
  if (first <= LEAD) return text.split(pattern);
  const space = text.indexOf(" ", first - LEAD);
  return `…${text.slice(space >= 0 && space < first ? space + 1 : first)}`.split(pattern);
}
