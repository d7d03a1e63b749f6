import { TriangleAlert } from "lucide-react";
import { Fragment, memo } from "react";
import type { Message } from "../ipc/bindings";
import { Markdown } from "../markdown/Markdown";
import { CitationChip } from "./CitationChip";

/** A reply's text, with each claim's sources and doubts after it. */
export const CitedText = memo(function CitedText({ message }: { message: Message }) {
  const named = message.coverage.length > 1;
  const insets = message.wording.marks.map(({ offset, citations, hedge, doubts }) => ({
    offset,
    content: [
      ...citations
        .flatMap((index) => message.citations[index] ?? [])
        .map((citation, index) => (
          <Fragment key={`source ${index}`}>
            {" "}
            <CitationChip {...{ citation, hedge, named }} />
          </Fragment>
        )),
      ...doubts.map(({ text, elsewhere }, index) => (
        <Fragment key={`doubt ${index}`}>
          {" "}
          <span className="doubt" data-elsewhere={elsewhere}>
            {!elsewhere && <TriangleAlert aria-hidden />}
            {text}
          </span>
        </Fragment>
      )),
    ],
  }));
  return <Markdown text={message.text} insets={insets} />;
});
