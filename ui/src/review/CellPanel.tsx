import {
  Bookmark,
  Check,
  Ellipsis,
  FileText,
  Pencil,
  RotateCcw,
  Trash2,
  Undo2,
  X,
} from "lucide-react";
import { useCallback, useEffect, useState } from "react";
import { attempt } from "../controls/alerts";
import { Button, IconButton } from "../controls/Button";
import { Confirm } from "../controls/Dialog";
import { Menu } from "../controls/Menu";
import { useLoaded } from "../controls/useLoaded";
import { commands, type Cell, type ReviewColumn, type ReviewLine } from "../ipc/bindings";
import { keep } from "../notes/notes";
import { CitedText } from "../reply/CitedText";
import { Passages } from "../reply/Passages";
import { openDocument, showBeside } from "../viewer/place";
import { change } from "./reviews";

/** Each is missing while it can't be done. */
export type CellActions = Partial<Record<"confirm" | "correct" | "retry" | "undo", () => void>>;

interface Props {
  table: string;
  line: ReviewLine;
  column: ReviewColumn;
  cell: Cell;
  actions: CellActions;
  /** Whether the window has room for the page as well. */
  showsPage: boolean;
  onClose: () => void;
}

/** The selected cell, with its evidence and what a person can do to it. */
export function CellPanel({ table, line, column, cell, actions, showsPage, onClose }: Props) {
  const { id: row, document, file } = line;
  const [removing, setRemoving] = useState(false);
  // The wait lets a held arrow key pass over cells.
  const load = useCallback(
    async () => ({ ...(await commands.getCell(row, column.id)), shown: cell }),
    [row, column.id, cell],
  );
  const { value: loaded } = useLoaded(load, 60);
  const view = loaded?.shown === cell ? loaded : undefined;
  const reply = view?.reply?.state === "done" || view?.reply?.state === "cut" ? view.reply : null;
  const passages = (reply?.found ? reply.citations : reply?.nearest.slice(0, 1)) ?? [];
  const [passage] = passages;
  const isLoaded = view !== undefined;
  useEffect(() => {
    if (isLoaded && showsPage) showBeside({ document, file }, passage);
  }, [isLoaded, showsPage, document, file, passage]);

  const isOwn = cell.decision?.is_correction ?? false;
  const more = [
    {
      label: "Open the document",
      icon: FileText,
      onSelect: () => openDocument({ id: document, file }),
    },
    { label: "Remove the row…", icon: Trash2, danger: true, onSelect: () => setRemoving(true) },
  ];
  return (
    <section className="cell-panel" aria-label="Selected cell">
      <header>
        <h2 dir="auto">
          {column.question} <span>{file}</span>
        </h2>
        <IconButton icon={X} label="Close the cell" onClick={onClose} />
      </header>
      <div className="cell-evidence" role="region" aria-label="Its evidence" tabIndex={0}>
        {reply?.found && !isOwn ? (
          <CitedText message={reply} />
        ) : (
          <p className="cell-answer" dir="auto" data-state={cell.state}>
            {cell.text}
          </p>
        )}
        {cell.comment && (
          <p className="cell-comment" dir="auto">
            {cell.comment}
          </p>
        )}
        {view && <p className="hint">{view.about.join(" ")}</p>}
        <Passages
          whole={reply?.found}
          title={reply?.found ? "Cited text" : "Nearest passage"}
          passages={passages}
        />
      </div>
      <div className="cell-actions">
        {actions.confirm && (
          <Button look="primary" icon={Check} title="C" onClick={actions.confirm}>
            Confirm
          </Button>
        )}
        <Button icon={Pencil} title="Enter" onClick={actions.correct}>
          Correct or comment
        </Button>
        {actions.retry && (
          <Button look="quiet" icon={RotateCcw} title="R" onClick={actions.retry}>
            Retry
          </Button>
        )}
        {actions.undo && (
          <Button look="quiet" icon={Undo2} title="U" onClick={actions.undo}>
            Undo
          </Button>
        )}
        {cell.state !== "open" && (
          <IconButton
            icon={Bookmark}
            label="Keep as a note"
            onClick={() => attempt(keep({ kind: "cell", table, row, column: column.id }))}
          />
        )}
        <Menu items={more}>
          <IconButton icon={Ellipsis} label="Options for the row" />
        </Menu>
      </div>
      {removing && (
        <Confirm
          title="Remove this row?"
          description={`Its answers, corrections and comments are deleted for good. ${file} stays in Carrel.`}
          action="Remove"
          onConfirm={() => attempt(change(commands.deleteReviewRow(row)))}
          onClose={() => setRemoving(false)}
        />
      )}
    </section>
  );
}
