import { memo } from "react";
import { attempt } from "../controls/alerts";
import type { Message } from "../ipc/bindings";
import { Markdown } from "../markdown/Markdown";
import { keep } from "../notes/notes";
import { ClaimMark } from "./ClaimMark";

interface Props {
  message: Message;
  /** The chat that it is a reply in. Each of its statements can then be kept. */
  chat?: string;
  /** Whether a place needs its file's name. */
  named?: boolean;
}

/** A reply's text, with each claim's mark after it. */
export const CitedText = memo(function CitedText({ message, chat, ...props }: Props) {
  // Each line of a list of documents starts with its file.
  const named = props.named ?? (message.coverage.length > 1 && !message.matches);
  const insets = message.wording.marks.map((mark, claim) => {
    const onKeep = chat
      ? () => attempt(keep({ kind: "reply", chat, message: message.id, claim }))
      : undefined;
    const content = <ClaimMark {...{ mark, named, onKeep }} among={message.citations} />;
    return { offset: mark.offset, content };
  });
  return <Markdown text={message.text} insets={insets} asWritten={message.is_draft} />;
});
