import { History, MessageSquareText, Pencil, UserCheck, type LucideIcon } from "lucide-react";
import type { Cell } from "../ipc/bindings";
import { VERDICT_ICONS } from "../reply/VerdictButton";

function iconOf({ decision, verdict, is_doubtful }: Cell): LucideIcon | null {
  if (!decision) return verdict && VERDICT_ICONS[verdict];
  return is_doubtful ? History : decision.is_correction ? Pencil : UserCheck;
}

/** A cell's value, and under it its mark and its place. */
export function CellSummary({ cell }: { cell: Cell }) {
  const { state, text, mark, place, comment, decision, verdict } = cell;
  const mayBeSilent = !decision && verdict === "supported";
  const look = { Icon: iconOf(cell) };
  return (
    <>
      <span className="cell-value truncate" dir="auto" data-state={state}>
        {text}
      </span>
      <span className="cell-mark" data-verdict={decision ? null : verdict}>
        {look.Icon && <look.Icon aria-hidden />}
        <span className={mayBeSilent ? "unseen" : "cell-verdict"}>{mark}</span>
        {place && <span className="truncate">{place}</span>}
        {comment && <MessageSquareText role="img" aria-label="Has a comment" aria-hidden={false} />}
      </span>
    </>
  );
}
