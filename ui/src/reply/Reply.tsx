import {
  Bookmark,
  BookOpen,
  ChevronLeft,
  ChevronRight,
  Download,
  FileDiff,
  Gauge,
  ListChecks,
  Play,
  RotateCcw,
  ScrollText,
  Shapes,
  Table2,
  type LucideIcon,
} from "lucide-react";
import { useState } from "react";
import { showComparison } from "../app/screens";
import { attempt } from "../controls/alerts";
import { Button, IconButton } from "../controls/Button";
import { CopyButton } from "../controls/CopyButton";
import { Facts } from "../controls/Facts";
import { Menu } from "../controls/Menu";
import { Note } from "../controls/Note";
import { useLibrary } from "../documents/library";
import type { Message, Stats } from "../ipc/bindings";
import { memoItems } from "../notes/memos";
import { keep } from "../notes/notes";
import { keepReview } from "../review/reviews";
import { count, speed } from "../words/quantities";
import { CitedText } from "./CitedText";
import { DraftFrame, replyName } from "./DraftFrame";
import { GivenDialog } from "./GivenDialog";
import { Passages } from "./Passages";
import { citedRows } from "./rows";
import { Thinking } from "./Thinking";
import "./reply.css";

interface Props {
  chat: string;
  message: Message;
  /** Each is missing while it can't be done. */
  onRetry?: () => void;
  onGoOn?: () => void;
  onVersion?: (reply: number) => void;
  /** Is given the kind of document that the summary took it for. */
  onKind?: (kind: string) => void;
}

export function Reply({ chat, message, onRetry, onGoOn, onVersion, onKind }: Props) {
  const { text, thinking, stats, table, is_draft: isDraft } = message;
  const { coverage: lines, copy, tally } = message.wording;
  const [showing, setShowing] = useState(false);
  const [kind, ...otherKinds] = new Set(message.key_facts?.map((one) => one.kind));
  const cited = text && <CitedText message={message} chat={chat} />;
  return (
    <article
      className="reply"
      aria-label={replyName(isDraft)}
      data-state={message.state}
      data-message={message.id}
    >
      {thinking && <Thinking text={thinking} />}
      {cited && isDraft ? <DraftFrame>{cited}</DraftFrame> : cited}
      {!message.summary && !message.events && !message.compared && !table && (
        <Passages whole title="Cited rows" passages={citedRows(message)} />
      )}
      {message.notes.map((note) => (
        <Note key={note} tone="warning">
          {note}
        </Note>
      ))}
      <Outcome message={message} />
      {tally && (
        <p className="tally">
          <ListChecks aria-hidden />
          {tally}
        </p>
      )}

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
          {message.versions.length > 1 && <Versions message={message} onVersion={onVersion} />}
          {text && <CopyButton look="quiet" title="Copy, with its citations" text={copy} />}
          {text && (
            <Button
              look="quiet"
              icon={Bookmark}
              title="Keep as a note"
              onClick={() =>
                attempt(keep({ kind: "reply", chat, message: message.id, claim: null }))
              }
            >
              Keep
            </Button>
          )}
          {message.compared && <SideBySide message={message} />}
          {kind && onKind && (
            <Button
              look="quiet"
              icon={Shapes}
              title="Summarize it as another kind of document"
              onClick={() => onKind(kind)}
            >
              {otherKinds.length > 0 ? "Kinds" : `Kind: ${kind}`}
            </Button>
          )}
          {onGoOn && (
            <Button look="quiet" icon={Play} onClick={onGoOn}>
              Continue
            </Button>
          )}
          {onRetry && (
            <Button look="quiet" icon={RotateCcw} onClick={onRetry}>
              {retryLabel(message)}
            </Button>
          )}
          {table && (
            <Button look="quiet" icon={Table2} onClick={() => attempt(keepReview(table))}>
              Open as a table
            </Button>
          )}
          {!isDraft && !table && message.coverage.some(({ read }) => read.length > 0) && (
            <Button
              look="quiet"
              icon={ScrollText}
              title="Show what the model was given"
              onClick={() => setShowing(true)}
            >
              Sources
            </Button>
          )}
          {stats && stats.prompt_tokens > 0 && <Details stats={stats} />}
          {text && (
            <Menu items={memoItems({ kind: "reply", chat, message: message.id })}>
              <IconButton icon={Download} label="Save or print this reply" />
            </Menu>
          )}
        </div>
      </footer>
      {showing && <GivenDialog chat={chat} reply={message.id} onClose={() => setShowing(false)} />}
    </article>
  );
}

function SideBySide({ message: { compared, coverage } }: { message: Message }) {
  const library = useLibrary();
  const [old, next] = (compared ?? []).map((id) => {
    const document = library.find((one) => one.id === id);
    return (
      document && {
        ...document,
        file: coverage.find((one) => one.document === id)?.file ?? document.file,
      }
    );
  });
  if (!old || !next) return null;
  return (
    <Button look="quiet" icon={FileDiff} onClick={() => showComparison(old, next)}>
      Side by side
    </Button>
  );
}

function retryLabel({ unknown, summary, table, state, is_draft: isDraft }: Message): string {
  if (isDraft) return "Check again";
  if (unknown.length > 0) return "Ask the model anyway";
  return (summary ?? table) && state !== "done" ? "Continue" : "Retry";
}

function Versions({ message: { id, versions }, onVersion }: Pick<Props, "message" | "onVersion">) {
  const at = versions.indexOf(id);
  const arrow = (icon: LucideIcon, label: string, to: number | undefined) => (
    <IconButton
      icon={icon}
      label={label}
      aria-disabled={to === undefined || !onVersion}
      onClick={() => to !== undefined && onVersion?.(to)}
    />
  );
  return (
    <span className="versions" role="group" aria-label="Versions">
      {arrow(ChevronLeft, "Earlier version", versions[at - 1])}
      <span role="status">
        {at + 1} of {versions.length}
      </span>
      {arrow(ChevronRight, "Later version", versions[at + 1])}
    </span>
  );
}

const TONES = {
  done: undefined,
  stopped: undefined,
  cut: "warning",
  unfinished: "warning",
  failed: "error",
} as const;

function Outcome({ message: { state, found, nearest, wording } }: { message: Message }) {
  return (
    <>
      {wording.outcome && <Note tone={TONES[state]}>{wording.outcome}</Note>}
      {state === "done" && !found && <Passages title="Nearest passages" passages={nearest} />}
    </>
  );
}

function Details({ stats }: { stats: Stats }) {
  const facts = {
    Model: stats.model,
    Engine: stats.gpu ? `${stats.engine}, on ${stats.gpu}` : stats.engine,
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
