import { useMemo } from "react";
import { JobProgress } from "../controls/JobProgress";
import { Notices } from "../controls/Notices";
import { Markdown } from "../markdown/Markdown";
import { ClaimMark } from "./ClaimMark";
import { DraftFrame, replyName } from "./DraftFrame";
import type { LiveReply } from "./live";
import { Passages } from "./Passages";
import { Thinking } from "./Thinking";
import { usePaced } from "./usePaced";

interface Props {
  reply: LiveReply;
  /** Whether a place needs its file's name. */
  named: boolean;
}

export function ReplyInProgress({ reply, named }: Props) {
  const { isDraft, notices, passages, progress, sections, stopping } = reply;
  const thinking = usePaced(reply.thinking);
  const text = usePaced(reply.text);
  const marks = usePaced(reply.marks);
  const insets = useMemo(
    () =>
      marks
        .filter(({ mark }) => mark.offset <= text.length)
        .map(({ mark, citations }) => ({
          offset: mark.offset,
          content: <ClaimMark mark={mark} among={citations} named={named} />,
        })),
    [marks, text.length, named],
  );
  const idle = isDraft ? "Checking" : text ? "Writing" : "Working";
  const written = text && <Markdown text={text} insets={insets} asWritten={isDraft} />;
  return (
    <article className="reply" aria-label={replyName(isDraft)} aria-busy data-state="writing">
      {!text && <Passages title="Best passages" passages={passages} />}
      {thinking && <Thinking text={thinking} ongoing={!text} />}
      {written && isDraft ? <DraftFrame>{written}</DraftFrame> : written}
      {sections.map((section, index) => (
        <section key={index} className="finished-section" dir="auto">
          <h2 className="eyebrow">{section.title}</h2>
          <p>{section.text}</p>
        </section>
      ))}
      <JobProgress progress={stopping ? null : progress} idle={stopping ? "Stopping" : idle} />
      <Notices notices={notices} />
    </article>
  );
}
