import { useDeferredValue } from "react";
import { JobProgress } from "../controls/JobProgress";
import { Note } from "../controls/Note";
import { Markdown } from "../markdown/Markdown";
import type { LiveReply } from "./live";
import { Thinking } from "./Thinking";

export function ReplyInProgress({ reply }: { reply: LiveReply }) {
  const { thinking, notices, progress, stopping } = reply;
  // Each piece parses the whole text again, so a busy machine may skip some.
  const text = useDeferredValue(reply.text);
  const idle = text ? "Writing" : "Working";
  return (
    <article className="reply" aria-label="Carrel" aria-busy data-state="writing">
      {thinking && <Thinking text={thinking} ongoing={!text} />}
      {text && <Markdown text={text} />}
      <JobProgress progress={stopping ? null : progress} idle={stopping ? "Stopping" : idle} />
      {notices.map((notice, index) => (
        <Note key={index}>{notice}</Note>
      ))}
    </article>
  );
}
