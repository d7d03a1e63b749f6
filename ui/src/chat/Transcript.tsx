import { ArrowDown } from "lucide-react";
import { memo, useLayoutEffect, useState } from "react";
import { attempt } from "../controls/alerts";
import { IconButton } from "../controls/Button";
import { Notices } from "../controls/Notices";
import type { Message } from "../ipc/bindings";
import { Reply } from "../reply/Reply";
import { ReplyInProgress } from "../reply/ReplyInProgress";
import { showVersion } from "./chats";
import { isFree, type Desk } from "./desks";
import { Question } from "./Question";
import { SummaryDialog } from "./SummaryDialog";
import { goOn, retry } from "./turns";
import { useFollow } from "./useFollow";
import { useStretch } from "./useStretch";
import "./transcript.css";

export function Transcript({ desk, ready }: { desk: Desk; ready: boolean }) {
  const { key, chat, reply, sought } = desk;
  const messages = reply?.history ?? chat?.messages ?? [];
  const { scroller, content, away, ...follow } = useFollow(reply?.job, sought === null);
  const soughtAt = messages.findIndex(({ id }) => id === sought);
  const { start, end, ...stretch } = useStretch(scroller, messages.length, soughtAt, reply?.job);
  const named = (chat?.documents.length ?? 0) > 1;
  const atTheEnd = end === messages.length;
  useLayoutEffect(() => {
    if (sought !== null)
      content.current
        ?.querySelector(`[data-message="${sought}"]`)
        ?.scrollIntoView({ block: "center" });
  }, [sought, content]);
  const exchanges = messages.slice(start, end).flatMap((question, index) =>
    // By place, so that the focus stays on the arrows when the version changes.
    index % 2 ? (
      []
    ) : (
      <Exchange
        key={start + index}
        desk={key}
        chat={chat?.id ?? ""}
        question={question}
        reply={messages[start + index + 1]}
        ready={ready}
        free={isFree(desk)}
        isLast={start + index + 2 === messages.length}
      />
    ),
  );
  return (
    <div className="transcript">
      <div
        ref={scroller}
        className="transcript-scroller"
        role="region"
        aria-label="Messages"
        tabIndex={0}
        onScroll={() => {
          follow.onScroll();
          stretch.onScroll();
        }}
      >
        <div ref={content} className="messages column">
          {exchanges}
          {atTheEnd && reply?.question && <Question text={reply.question} />}
          {atTheEnd && reply && <ReplyInProgress reply={reply} named={named} />}
          {atTheEnd && <Notices notices={desk.notices} />}
        </div>
      </div>
      {(away || !atTheEnd) && (
        <IconButton
          look="plain"
          className="to-end"
          icon={ArrowDown}
          label="Go to the latest message"
          onClick={() => {
            stretch.toEnd();
            follow.toEnd();
          }}
        />
      )}
      <p className="unseen" role="status">
        {activity(desk)}
      </p>
    </div>
  );
}

function activity({ reply, chat }: Desk): string {
  if (reply) return reply.isDraft ? "Carrel is checking your draft." : "Carrel is answering.";
  return `The reply has ended. ${chat?.messages.at(-1)?.wording.tally ?? ""}`.trim();
}

interface ExchangeProps {
  desk: number;
  chat: string;
  question: Message;
  /** Missing while it is being written anew. */
  reply: Message | undefined;
  /** Whether any turn can start, and whether one can that needs no model. */
  ready: boolean;
  free: boolean;
  isLast: boolean;
}

const Exchange = memo(function Exchange(props: ExchangeProps) {
  const { desk, chat, question, reply, ready, free, isLast } = props;
  const canRetry = reply?.is_draft ? free : ready;
  const again =
    canRetry && reply ? (edited?: string) => attempt(retry(desk, reply.id, edited)) : undefined;
  const [kind, setKind] = useState<string | null>(null);
  const wasTyped = !reply?.summary && !reply?.is_draft && !reply?.events;
  return (
    <>
      <Question id={question.id} text={question.text} onEdit={wasTyped ? again : undefined} />
      {reply && (
        <Reply
          chat={chat}
          message={reply}
          onRetry={again && (() => again())}
          onGoOn={
            ready && isLast && reply.wording.can_go_on
              ? () => attempt(goOn(desk, reply.id))
              : undefined
          }
          onKind={ready ? setKind : undefined}
          onVersion={free ? (id) => attempt(showVersion(desk, id)) : undefined}
        />
      )}
      {kind && reply?.summary && (
        <SummaryDialog
          desk={desk}
          plan={{ ...reply.summary, kind }}
          onClose={() => setKind(null)}
        />
      )}
    </>
  );
});
