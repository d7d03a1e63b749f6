import type { Coverage, Message } from "../ipc/types";
import { count, pageList } from "../words/quantities";

/** Past this many, the documents that were not read are counted instead of named. */
const NAMED_UNREAD = 5;

/** What the model was given to answer from, and what it was not, a line for each fact. */
export function coverageLines(
  message: Pick<Message, "coverage" | "forgotten_messages" | "state">,
): string[] {
  const { coverage, forgotten_messages: forgotten, state } = message;
  const read = coverage.filter((one) => one.read.length > 0);
  const named = coverage.length - read.length > NAMED_UNREAD ? read : coverage;
  const lines = named.map((one) => (coverage.length > 1 ? `${one.file}: ` : "") + describe(one));
  if (named !== coverage)
    lines.push(`Read none of ${coverage.length - read.length} of the ${coverage.length} documents`);
  // A reply that ended early may have no coverage although its chat has documents.
  if (coverage.length === 0 && (state === "done" || state === "cut")) {
    lines.push("Plain chat: no documents were read");
  }
  if (forgotten > 0) {
    const which = forgotten === 1 ? "oldest message" : `${forgotten} oldest messages`;
    lines.push(`The ${which} no longer fitted and ${forgotten === 1 ? "was" : "were"} left out`);
  }
  return lines;
}

function describe({ pages, read, unreadable }: Coverage): string {
  const gaps = unreadable.length > 0 ? `; no text could be read on ${pageList(unreadable)}` : "";
  if (read.length === 0) return `Read none of its ${count(pages, "page")}${gaps}`;
  if (read.length < pages) return `Read ${pageList(read)} of ${pages}${gaps}`;
  return (pages === 1 ? "Read its one page" : `Read all ${pages} pages`) + gaps;
}
