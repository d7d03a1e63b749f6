export const count = (n: number, noun: string) =>
  `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

/** Files are counted in thousands, as a download is. */
export const fileSize = (bytes: number) => size(bytes, 1000);

/** Memory is counted in 1024s, so that a machine sold with 16 GB shows 16 GB. */
export const memorySize = (bytes: number) => size(bytes, 1024);

function size(bytes: number, step: number): string {
  if (bytes === 0) return "0 MB";
  const megabytes = bytes / step ** 2;
  if (megabytes >= 999.5) return `${(megabytes / step).toFixed(1)} GB`;
  if (bytes / step >= 999.5) return `${Math.round(megabytes)} MB`;
  return `${Math.ceil(bytes / step)} KB`;
}

/** Rounded, as an estimate deserves. */
export function timeLeft(seconds: number): string {
  if (seconds < 10) return "a few seconds left";
  if (seconds < 55) return `about ${Math.round(seconds / 10) * 10} s left`;
  const minutes = Math.round(seconds / 60);
  if (minutes < 90) return `about ${minutes} min left`;
  return `about ${Math.round(minutes / 60)} hours left`;
}

export const speed = (tokensPerSecond: number) =>
  tokensPerSecond.toFixed(tokensPerSecond < 10 ? 1 : 0);

/** "page 3", or "pages 3, 7–9". */
export function pageList(pages: readonly number[]): string {
  const sorted = [...new Set(pages)].sort((a, b) => a - b);
  const runs: { first: number; last: number }[] = [];
  for (const page of sorted) {
    const run = runs.at(-1);
    if (run?.last === page - 1) run.last = page;
    else runs.push({ first: page, last: page });
  }
  const list = runs.map(({ first, last }) => (first === last ? `${first}` : `${first}–${last}`));
  return `${sorted.length === 1 ? "page" : "pages"} ${list.join(", ")}`;
}
