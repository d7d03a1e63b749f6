import { ArrowLeftRight, Download } from "lucide-react";
import { useCallback, useState, type ReactNode } from "react";
import { Pane } from "../app/Pane";
import { showScreen, type Screen } from "../app/screens";
import { Button, IconButton } from "../controls/Button";
import { JobProgress } from "../controls/JobProgress";
import { Menu } from "../controls/Menu";
import { Note } from "../controls/Note";
import { useLoaded } from "../controls/useLoaded";
import { commands } from "../ipc/bindings";
import { memoItems } from "../notes/memos";
import { ChangeCard } from "./ChangeCard";
import "./compare.css";

/** How many more changes each press of "Show more" lists. */
const STEP = 100;

interface Props {
  screen: Extract<Screen, { kind: "comparison" }>;
  leading: ReactNode;
}

export function ComparePane({ screen, leading }: Props) {
  const { old, new: next, back } = screen;
  const { value, error } = useLoaded(useCallback(() => commands.compare(old, next), [old, next]));
  const [listed, setListed] = useState(STEP);
  const actions = (
    <>
      <IconButton
        icon={ArrowLeftRight}
        label="Swap old and new"
        onClick={() => showScreen({ ...screen, old: next, new: old })}
      />
      <Menu items={memoItems({ kind: "comparison", old, new: next })}>
        <Button icon={Download} disabled={!value}>
          Export
        </Button>
      </Menu>
    </>
  );
  return (
    <Pane
      title={`${old.file} → ${next.file}`}
      {...{ leading, actions }}
      onBack={() => showScreen(back)}
    >
      {error && <Note tone="error">{error}</Note>}
      <div className="pane-body changes">
        {!value && !error && <JobProgress progress={null} idle="Comparing the two versions" />}
        <p className="hint" role="status">
          {value?.tally}
        </p>
        {value?.notes.map((note) => (
          <Note key={note} tone="warning">
            {note}
          </Note>
        ))}
        <ol aria-label="Changes">
          {value?.changes.slice(0, listed).map((change, index) => (
            <ChangeCard key={index} {...{ change, old, next, index }} />
          ))}
        </ol>
        {value && value.changes.length > listed && (
          <Button onClick={() => setListed(listed + STEP)}>Show more</Button>
        )}
      </div>
    </Pane>
  );
}
