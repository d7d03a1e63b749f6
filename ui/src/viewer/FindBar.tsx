import { ChevronDown, ChevronUp, X } from "lucide-react";
import { useEffect, useEffectEvent, useState, type KeyboardEvent, type Ref } from "react";
import { report } from "../controls/alerts";
import { IconButton } from "../controls/Button";
import { isComposing } from "../controls/keys";
import { commands } from "../ipc/bindings";
import { firstFrom, goalOf, totalOf, type Found } from "./matches";
import { goTo } from "./place";

const TYPING_MS = 200;

interface Props {
  ref: Ref<HTMLInputElement>;
  document: string;
  /** The search starts here. */
  page: number;
  found: Found | null;
  onFound: (found: Found | null) => void;
  onClose: () => void;
}

export function FindBar({ ref, document, page, found, onFound, onClose }: Props) {
  const [typed, setTyped] = useState("");
  const [index, setIndex] = useState(0);
  const query = typed.trim();

  const visit = ({ counts }: Found, index: number) => {
    const goal = goalOf(counts, index);
    setIndex(index);
    if (goal) goTo(goal);
  };
  const arrive = useEffectEvent((found: Found | null) => {
    onFound(found);
    if (found) visit(found, firstFrom(found.counts, page));
  });
  useEffect(() => {
    let wanted = true;
    const find = async () => {
      const found = query ? { query, counts: await commands.countMatches(document, query) } : null;
      if (wanted) arrive(found);
    };
    const timer = setTimeout(() => void find().catch(report), TYPING_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [document, query]);

  const total = totalOf(found?.counts ?? []);
  const step = (by: number) => {
    if (found?.query === query && total > 0) visit(found, (index + by + total) % total);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Enter" && !isComposing(event.nativeEvent)) step(event.shiftKey ? -1 : 1);
  };
  const tally = [index + 1, total].map((number) => number.toLocaleString("en")).join(" of ");
  return (
    <div className="find" role="search">
      <div className="find-field">
        <input
          ref={ref}
          aria-label="Words to find"
          placeholder="Find in this document"
          autoComplete="off"
          spellCheck={false}
          dir="auto"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
          onKeyDown={onKeyDown}
        />
        <span role="status">{found && (total > 0 ? tally : "No matches")}</span>
      </div>
      <div className="viewer-group">
        <IconButton
          icon={ChevronUp}
          label="Previous match"
          aria-disabled={total === 0}
          onClick={() => step(-1)}
        />
        <IconButton
          icon={ChevronDown}
          label="Next match"
          aria-disabled={total === 0}
          onClick={() => step(1)}
        />
      </div>
      <IconButton icon={X} label="Stop finding" onClick={onClose} />
    </div>
  );
}
