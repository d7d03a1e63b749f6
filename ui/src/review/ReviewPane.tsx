import { Play, Search, SkipForward, Square, X } from "lucide-react";
import { useMemo, useState, type ReactNode } from "react";
import { attempt } from "../controls/alerts";
import { Button } from "../controls/Button";
import { JobProgress } from "../controls/JobProgress";
import { Switch } from "../controls/Switch";
import { ArrivalNotes } from "../documents/ArrivalNotes";
import { useQueue } from "../documents/queue";
import { QueueBar } from "../documents/QueueBar";
import type { Cell, CellEdit, Review } from "../ipc/bindings";
import { count } from "../words/quantities";
import { CellDialog } from "./CellDialog";
import { CellPanel, type CellActions } from "./CellPanel";
import { Grid } from "./Grid";
import { ReviewHeader } from "./ReviewHeader";
import { editCell, fill, stopFilling, useReviews } from "./reviews";
import { nextToCheck, shownRows, WHOLE, type CellPlace, type View } from "./view";
import "./review.css";

interface Props {
  review: Review;
  /** The cell that is selected at first. */
  sought: CellPlace | null;
  /** Starts the header: the sidebar's button, in a narrow window. */
  leading: ReactNode;
  /** Whether the window has room for a page beside the table. */
  showsPage: boolean;
}

const countCells = ({ rows }: Review, counts: (cell: Cell) => boolean) =>
  rows.reduce((sum, { cells }) => sum + cells.filter(counts).length, 0);

export function ReviewPane({ review, sought, leading, showsPage }: Props) {
  const arrivals = useQueue().files.filter((file) => file.review === review.id);
  const [view, setView] = useState(WHOLE);
  const [selected, select] = useState(sought);
  const [correcting, setCorrecting] = useState(false);
  const [grid, setGrid] = useState<HTMLTableElement | null>(null);
  const rows = useMemo(() => shownRows(review, view), [review, view]);

  const line = review.rows.find(({ id }) => id === selected?.row);
  const at = review.columns.findIndex(({ id }) => id === selected?.column);
  const [column, cell] = [review.columns[at], line?.cells[at]];
  const goTo = (place: CellPlace | null) => {
    select(place);
    grid?.focus();
  };
  const columns = review.columns.map(({ id }) => id);
  const next = () => goTo(nextToCheck(rows, columns, selected) ?? selected);
  const edit = (what: CellEdit) => (selected ? editCell(selected, what) : Promise.resolve());
  const doing =
    (what: CellEdit, then = () => goTo(selected)) =>
    () =>
      attempt(edit(what).then(then));
  const hasAnswer = cell?.state === "answered" || cell?.state === "not_found";
  const actions: CellActions = {
    correct: cell && (() => setCorrecting(true)),
    confirm:
      hasAnswer && (!cell.decision || cell.is_doubtful)
        ? doing({ kind: "confirm", text: cell.text }, next)
        : undefined,
    retry: cell && cell.state !== "open" && !cell.decision ? doing({ kind: "retry" }) : undefined,
    undo: cell?.decision ? doing({ kind: "undo" }) : undefined,
  };
  const keys = {
    n: next,
    c: actions.confirm,
    enter: actions.correct,
    r: actions.retry,
    u: actions.undo,
  };

  return (
    <main className="chat review">
      <ReviewHeader review={review} leading={leading} />
      <QueueBar arrivals={arrivals} welcoming={false} />
      <ArrivalNotes arrivals={arrivals} mayFocus />
      <Filters review={review} view={view} onView={setView} onNext={next} />
      <Grid
        ref={setGrid}
        {...{ review, rows, view, selected, keys }}
        onView={setView}
        onSelect={select}
      />
      {line && column && cell && (
        <CellPanel
          table={review.id}
          {...{ line, column, cell, actions, showsPage }}
          onClose={() => goTo(null)}
        />
      )}
      <Footer review={review} />
      {correcting && line && column && cell && (
        <CellDialog
          {...{ column, cell }}
          file={line.file}
          save={edit}
          onClose={() => setCorrecting(false)}
        />
      )}
    </main>
  );
}

interface FiltersProps {
  review: Review;
  view: View;
  onView: (view: View) => void;
  onNext: () => void;
}

function Filters({ review, view, onView, onNext }: FiltersProps) {
  const doubtful = countCells(review, (cell) => cell.is_doubtful);
  const only = review.columns.some(({ id }) => id === view.only?.column) && view.only;
  return (
    <div className="review-filters">
      <div className="search">
        <Search aria-hidden />
        <input
          aria-label="Filter the rows"
          placeholder="Filter"
          autoComplete="off"
          spellCheck={false}
          value={view.words}
          onChange={({ target }) => onView({ ...view, words: target.value })}
        />
      </div>
      {only && (
        <Button icon={X} title="Show all again" onClick={() => onView({ ...view, only: null })}>
          Only “{only.text}”
        </Button>
      )}
      <Switch
        label={`Doubtful (${doubtful})`}
        title="Show only the rows with a doubtful cell"
        on={view.doubtfulOnly}
        onChange={(doubtfulOnly) => onView({ ...view, doubtfulOnly })}
      />
      <Button look="quiet" icon={SkipForward} title="N" onClick={onNext}>
        Next to check
      </Button>
    </div>
  );
}

function Footer({ review }: { review: Review }) {
  const { id, setup } = review;
  const filling = useReviews((reviews) => reviews.filling[id]);
  const open = countCells(review, (cell) => cell.state === "open");
  if (!filling && open === 0 && !setup.server) return null;
  return (
    <footer className="review-footer">
      <div>
        {filling && <JobProgress progress={filling.progress} idle="Starting" />}
        {!filling && open > 0 && <p>{count(open, "cell")} still to answer</p>}
        {setup.server && <p className="hint">The documents’ text is sent to {setup.server.url}</p>}
      </div>
      {filling && (
        <Button icon={Square} onClick={() => attempt(stopFilling(id))}>
          Stop
        </Button>
      )}
      {!filling && open > 0 && (
        <Button look="primary" icon={Play} onClick={() => attempt(fill(id))}>
          Continue
        </Button>
      )}
    </footer>
  );
}
