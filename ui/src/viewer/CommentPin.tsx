import { MessageSquareText } from "lucide-react";
import { useState } from "react";
import { IconButton } from "../controls/Button";
import type { PageComment } from "../ipc/bindings";
import { percent } from "./geometry";

/** In pixels, with its gap. */
const PIN = 28;
/** The share of a page's height within which two pins would cover each other. */
const LEVEL = 0.035;

interface Props {
  comment: PageComment;
  /** Those of its page that have their pins already. */
  earlier: PageComment[];
}

/** A comment's pin in the margin of a page's picture. It opens by itself when it is cited. */
export function CommentPin({ comment: { text, is_cited: isCited, rect }, earlier }: Props) {
  const [toggled, setToggled] = useState(false);
  const open = isCited !== toggled;
  const beside = earlier.filter((other) => Math.abs(other.rect.y - rect.y) < LEVEL).length;
  return (
    <div
      className="page-comment"
      style={{ top: percent(rect.y), height: percent(rect.height) }}
      data-low={rect.y > 0.6}
    >
      <span style={{ left: percent(rect.x), width: percent(rect.width) }} />
      <IconButton
        className="page-pin"
        style={{ left: `min(${4 + beside * PIN}px, 100% - ${PIN}px)` }}
        icon={MessageSquareText}
        label="Comment"
        aria-expanded={open}
        onClick={() => setToggled(!toggled)}
      />
      {open && (
        <div className="floating" role="region" aria-label="Comment" tabIndex={0} dir="auto">
          {text}
        </div>
      )}
    </div>
  );
}
