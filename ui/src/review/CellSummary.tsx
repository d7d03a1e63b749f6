import { History, MessageSquareText, Pencil, UserCheck } from "lucide-react";
import type { Cell } from "../ipc/bindings";
import { VERDICT_ICONS } from "../reply/VerdictButton";

function MarkIcon({ cell: { decision, verdict, is_doubtful: isDoubtful } }: { cell: Cell }) {
  const byPerson = isDoubtful ? History : decision?.is_correction ? Pencil : UserCheck;
  const Icon = decision ? byPerson : verdict && VERDICT_ICONS[verdict];
  return Icon && <Icon aria-hidden />;
}

/** A cell's value, and under it its mark and its place. */
export function CellSummary({ cell }: { cell: Cell }) {
  const { state, text, mark, place, comment, decision, verdict } = cell;
  const mayBeSilent = !decision && verdict === "supported";
  return (
    <>
      <span className="cell-value truncate" dir="auto" data-state={state}>
        {text}
      </span>
      <span className="cell-mark" data-verdict={decision ? null : verdict}>
        <MarkIcon cell={cell} />
        <span className={mayBeSilent ? "unseen" : "cell-verdict"}>{mark}</span>
        {place && <span className="truncate">{place}</span>}
        {comment && <MessageSquareText role="img" aria-label="Has a comment" aria-hidden={false} />}
      </span>
    </>
  );
}
