import { ArrowDown } from "lucide-react";
import { useCallback } from "react";
import { attempt } from "../controls/alerts";
import { IconButton } from "../controls/Button";
import { Note } from "../controls/Note";
import { Reply, RetryButton, Unfinished } from "../reply/Reply";
import { ReplyInProgress } from "../reply/ReplyInProgress";
import type { Desk } from "./desks";
import { retry } from "./turns";
import { useFollow } from "./useFollow";

export function Transcript({ desk, ready }: { desk: Desk; ready: boolean }) {
  const { key, chat, reply } = desk;
  const messages = reply?.history ?? chat?.messages ?? [];
  const last = messages.at(-1);
  const { scroller, content, away, onScroll, toEnd } = useFollow(reply?.job);
  const onRetry = useCallback(() => attempt(retry(key)), [key]);

  return (
    <div className="transcript">
      <div
        ref={scroller}
        className="transcript-scroller"
        role="region"
        aria-label="Messages"
        tabIndex={0}
        onScroll={onScroll}
      >
        <div ref={content} className="messages column">
          {messages.map((message) =>
            message.role === "user" ? (
              <Question key={message.id} text={message.text} />
            ) : (
              <Reply
                key={message.id}
                chat={chat?.id ?? ""}
                message={message}
                onRetry={ready && message === last ? onRetry : undefined}
              />
            ),
          )}
          {reply?.question && <Question text={reply.question} />}
          {reply && <ReplyInProgress reply={reply} />}
          {!reply && last?.role === "user" && (
            <div className="reply">
              <Unfinished />
              <div className="reply-actions">
                {ready && <RetryButton label="Retry" onClick={onRetry} />}
              </div>
            </div>
          )}
          {desk.notices.map((notice, index) => (
            <Note key={index}>{notice}</Note>
          ))}
        </div>
      </div>
      {away && (
        <IconButton
          look="plain"
          className="to-end"
          icon={ArrowDown}
          label="Go to the latest message"
          onClick={toEnd}
        />
      )}
      <p className="unseen" role="status">
        {reply ? "Carrel is answering." : "The reply has ended."}
      </p>
    </div>
  );
}

function Question({ text }: { text: string }) {
  return (
    <article className="question" aria-label="You" dir="auto">
      {text}
    </article>
  );
}
