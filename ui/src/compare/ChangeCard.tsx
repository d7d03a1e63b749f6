import { Bookmark, MessageSquare } from "lucide-react";
import { attach, newChat } from "../chat/chats";
import { changeDesk, getDesk, isReady, useDesks } from "../chat/desks";
import { ask } from "../chat/turns";
import { attempt } from "../controls/alerts";
import { Button } from "../controls/Button";
import { commands, type Difference, type Document, type Side } from "../ipc/bindings";
import { keep } from "../notes/notes";
import { CitationChip } from "../reply/CitationChip";

interface Props {
  change: Difference;
  old: Document;
  next: Document;
  /** Its place among the comparison's changes. */
  index: number;
}

export function ChangeCard({ change, old, next, index }: Props) {
  return (
    <li className="change" data-kind={change.kind}>
      <header>
        <h2>{change.kind}</h2>
        {change.subjects.map((subject) => (
          <span key={subject} className="badge">
            {subject}
          </span>
        ))}
        {change.is_doubtful && <span className="hint">May be misread</span>}
        <Button
          look="quiet"
          icon={MessageSquare}
          title="Ask the model what it means"
          onClick={() => attempt(explain(old, next, index))}
        >
          Explain
        </Button>
        <Button
          look="quiet"
          icon={Bookmark}
          title="Keep as a note"
          onClick={() => attempt(keep({ kind: "change", old, new: next, index }))}
        >
          Keep
        </Button>
      </header>
      <Version name="Old" side={change.old} Changed="del" />
      <Version name="New" side={change.new} Changed="ins" />
    </li>
  );
}

function Version({
  name,
  side,
  Changed,
}: {
  name: string;
  side: Side | null;
  Changed: "del" | "ins";
}) {
  return (
    <div className="change-side" data-empty={!side}>
      <p className="eyebrow">
        {name} {side && <CitationChip citation={side.citation} named={false} />}
      </p>
      <p dir="auto">
        {side?.pieces.map(({ text, is_changed: isChanged }, index) =>
          isChanged ? <Changed key={index}>{text}</Changed> : text,
        ) ?? "Not in this version"}
      </p>
    </div>
  );
}

/** In a new chat about both versions. With no model, the question waits in its box. */
async function explain(old: Document, next: Document, index: number) {
  const draft = await commands.explanationRequest(old, next, index);
  newChat();
  const key = useDesks.getState().current;
  await attach(key, old);
  await attach(key, next);
  const desk = getDesk(key);
  changeDesk(key, ({ draft: typed }) => ({ draft: `${typed}\n\n${draft}`.trim() }));
  if (desk && isReady(desk) && !desk.draft) await ask(key);
}
