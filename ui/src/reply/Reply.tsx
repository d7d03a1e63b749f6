import { BookOpen, Gauge, RotateCcw } from "lucide-react";
import { Fragment, memo } from "react";
import { Button } from "../controls/Button";
import { CopyButton } from "../controls/CopyButton";
import { Facts } from "../controls/Facts";
import { Note } from "../controls/Note";
import type { Message, Stats } from "../ipc/types";
import { Markdown } from "../markdown/Markdown";
import { count, speed } from "../words/quantities";
import { CitationChip } from "./CitationChip";
import { coverageLines } from "./coverage";
import { findMarks } from "./marks";
import { Thinking } from "./Thinking";
import "./reply.css";

interface Props {
  message: Message;
  /** Only the last reply can be written again. */
  onRetry?: () => void;
}

export const Reply = memo(function Reply({ message, onRetry }: Props) {
  const { text, thinking, stats } = message;
  const lines = coverageLines(message);
  const named = message.coverage.length > 1;
  const insets = findMarks(message).map(({ offset, sources }) => ({
    offset,
    content: sources.map((source, index) => (
      <Fragment key={index}>
        {" "}
        <CitationChip source={source} named={named} />
      </Fragment>
    )),
  }));
  return (
    <article className="reply" aria-label="Carrel" data-state={message.state}>
      {thinking && <Thinking text={thinking} />}
      {text && <Markdown text={text} insets={insets} />}
      <Outcome message={message} />
      <footer className="reply-footer">
        {lines.length > 0 && (
          <div className="coverage">
            <BookOpen aria-hidden />
            <ul>
              {lines.map((line, index) => (
                <li key={index}>{line}</li>
              ))}
            </ul>
          </div>
        )}
        <div className="reply-actions">
          {text && <CopyButton look="quiet" text={text} />}
          {onRetry && <RetryButton onClick={onRetry} />}
          {stats && <Details stats={stats} />}
        </div>
      </footer>
    </article>
  );
});

export function RetryButton({ onClick }: { onClick: () => void }) {
  return (
    <Button look="quiet" icon={RotateCcw} onClick={onClick}>
      Retry
    </Button>
  );
}

export function Unfinished() {
  return <Note tone="warning">This reply was not finished.</Note>;
}

function Outcome({ message: { state, error, found, coverage } }: { message: Message }) {
  switch (state) {
    case "done":
      return (
        !found &&
        coverage.length > 0 && <Note>No answer could be traced to the pages that were read.</Note>
      );
    case "cut":
      return <Note tone="warning">This reply reached the limit on its length.</Note>;
    case "stopped":
      return <Note>You stopped this reply.</Note>;
    case "failed":
      return <Note tone="error">{error ?? "This reply failed."}</Note>;
    case "unfinished":
      return <Unfinished />;
  }
}

function Details({ stats }: { stats: Stats }) {
  const facts = {
    Model: stats.model,
    Engine: stats.engine,
    Prompt: count(stats.prompt_tokens, "token"),
    "Already read": count(stats.reused_tokens, "token"),
    Written: count(stats.generated_tokens, "token"),
    "First token after": `${(stats.first_token_ms / 1000).toFixed(1)} s`,
    Reading: `${speed(stats.prompt_tokens_per_second)} tokens a second`,
    Writing: `${speed(stats.tokens_per_second)} tokens a second`,
  };
  return (
    <Facts title="About this reply" facts={facts}>
      <Button look="quiet" icon={Gauge}>
        Details
      </Button>
    </Facts>
  );
}
