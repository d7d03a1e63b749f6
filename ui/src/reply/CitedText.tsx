import { TriangleAlert } from "lucide-react";
import { Fragment, memo } from "react";
import type { Doubt, Message } from "../ipc/types";
import { Markdown } from "../markdown/Markdown";
import { CitationChip } from "./CitationChip";
import { findMarks, verdict } from "./marks";

/** A reply's text, with each claim's sources and doubts after it. */
export const CitedText = memo(function CitedText({ message }: { message: Message }) {
  const named = message.coverage.length > 1;
  const insets = findMarks(message).map(({ offset, sources, doubts }) => ({
    offset,
    content: [
      ...sources.map((source, index) => (
        <Fragment key={`source ${index}`}>
          {" "}
          <CitationChip source={source} named={named} />
        </Fragment>
      )),
      ...doubts.map((doubt, index) => (
        <Fragment key={`doubt ${index}`}>
          {" "}
          <DoubtChip doubt={doubt} />
        </Fragment>
      )),
    ],
  }));
  return <Markdown text={message.text} insets={insets} />;
});

function DoubtChip({ doubt: { text, elsewhere } }: { doubt: Doubt }) {
  return (
    <span className="doubt" data-elsewhere={elsewhere}>
      {!elsewhere && <TriangleAlert aria-hidden />}“{text}” {verdict(elsewhere)}
    </span>
  );
}
