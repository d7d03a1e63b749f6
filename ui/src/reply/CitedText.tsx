import { memo } from "react";
import type { Message } from "../ipc/bindings";
import { Markdown } from "../markdown/Markdown";
import { ClaimMark } from "./ClaimMark";

/** A reply's text, with each claim's mark after it. */
export const CitedText = memo(function CitedText({ message }: { message: Message }) {
  // Each line of a list of documents starts with its file.
  const named = message.coverage.length > 1 && !message.matches;
  const insets = message.wording.marks.map((mark) => {
    const citations = mark.citations.flatMap((index) => message.citations[index] ?? []);
    return { offset: mark.offset, content: <ClaimMark {...{ mark, citations, named }} /> };
  });
  return <Markdown text={message.text} insets={insets} asWritten={message.is_draft} />;
});
