import { ArrowUp, Square } from "lucide-react";
import { useEffect, useRef, type KeyboardEvent } from "react";
import { CheckButton } from "../check/CheckButton";
import { attempt } from "../controls/alerts";
import { IconButton } from "../controls/Button";
import { isComposing, isSend } from "../controls/keys";
import { Switch } from "../controls/Switch";
import { ReadingAhead } from "../reply/ReadingAhead";
import { NewReview } from "../review/NewReview";
import { useCanThink } from "../status/status";
import { setThinking } from "./chats";
import { changeDesk, isImporting, useDesks, type Desk } from "./desks";
import { SummarizeButton } from "./SummarizeButton";
import { ask, stop } from "./turns";

interface Props {
  desk: Desk;
  /** Whether a turn can start now. */
  ready: boolean;
  /** Whether the chat has messages. Until then the pane itself offers Summarize. */
  begun: boolean;
}

export function Composer({ desk, ready, begun }: Props) {
  const { key, draft, reply } = desk;
  const documents = desk.chat?.documents.length ?? 0;
  const input = useRef<HTMLTextAreaElement>(null);
  const canThink = useCanThink(desk.chat?.setup.model) || Boolean(desk.chat?.setup.server);

  // Summarize and Retry vanish when pressed, and would leave the focus nowhere.
  const replying = reply !== null;
  useEffect(() => {
    if (document.activeElement === document.body) input.current?.focus();
  }, [replying]);
  const visit = useDesks((desks) => desks.visit);
  useEffect(() => {
    // A document's password must not be typed in here.
    if (!document.activeElement?.matches("[type=password]")) input.current?.focus();
  }, [visit]);

  const send = () => {
    if (ready) attempt(ask(key));
    input.current?.focus();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (isSend(event.nativeEvent)) {
      event.preventDefault();
      send();
    } else if (reply && event.key === "Escape" && !isComposing(event.nativeEvent)) {
      event.preventDefault();
      attempt(stop(key));
    }
  };

  return (
    <>
      <ReadingAhead desk={key} />
      <div className="composer">
        <div className="composer-input" data-value={draft}>
          <textarea
            ref={input}
            rows={1}
            dir="auto"
            aria-label="Your question"
            placeholder={placeholder(documents)}
            value={draft}
            onChange={({ target }) => changeDesk(key, () => ({ draft: target.value }))}
            onKeyDown={onKeyDown}
          />
        </div>
        <div className="composer-tools">
          {begun && documents > 0 && <SummarizeButton desk={key} look="quiet" disabled={!ready} />}
          {begun && desk.chat && documents > 1 && (
            <NewReview documents={desk.chat.documents} look="quiet" disabled={!ready} />
          )}
          {begun && documents > 0 && <CheckButton look="quiet" />}
          {canThink && (
            <Switch
              label="Think"
              title="The model reasons before it answers, which takes longer"
              on={desk.thinking}
              onChange={(on) => attempt(setThinking(key, on))}
            />
          )}
          <span className="composer-hint truncate">
            {isImporting(desk)
              ? documents === 0
                ? "Waiting for the import to finish"
                : "Answers use the documents added so far"
              : documents === 0 && "Plain chat, with no documents"}
          </span>
          {reply ? (
            <IconButton
              look="primary"
              className="composer-stop"
              icon={Square}
              label="Stop"
              onClick={() => attempt(stop(key))}
            />
          ) : (
            <IconButton
              look="primary"
              icon={ArrowUp}
              label="Send"
              disabled={!ready || !draft.trim()}
              onClick={send}
            />
          )}
        </div>
      </div>
    </>
  );
}

function placeholder(documents: number) {
  if (documents === 0) return "Ask anything…";
  return documents === 1 ? "Ask about this document…" : "Ask about these documents…";
}
