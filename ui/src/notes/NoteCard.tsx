import { ArrowDown, ArrowUp, Pencil, Trash2, type LucideIcon } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { attempt } from "../controls/alerts";
import { IconButton } from "../controls/Button";
import { Confirm } from "../controls/Dialog";
import { commands, type Note } from "../ipc/bindings";
import { CitationChip } from "../reply/CitationChip";
import { CitedText } from "../reply/CitedText";
import { quoteOf } from "../reply/quote";
import { NoteDialog } from "./NoteDialog";
import { changeNotes } from "./notes";

interface Props {
  note: Note;
  isSought: boolean;
  /** `null` in a list that shows only some. */
  order: { place: number; count: number } | null;
}

export function NoteCard({ note, isSought, order }: Props) {
  const { id, title, quote, body, comment } = note;
  const [dialog, setDialog] = useState<"edit" | "delete" | null>(null);
  const card = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isSought) card.current?.scrollIntoView({ block: "center" });
  }, [isSought]);

  const arrow = (icon: LucideIcon, label: string, step: number) => {
    const to = order && order.place + step;
    const canMove = to !== null && to >= 0 && to < (order?.count ?? 0);
    return (
      <IconButton
        icon={icon}
        label={label}
        aria-disabled={!canMove}
        onClick={() => canMove && attempt(changeNotes(commands.moveNote(id, to)))}
      />
    );
  };
  const caveats = [body.wording.outcome ?? "", ...body.notes].join(" ").trim();
  return (
    <li ref={card} className="note-card">
      {title && <h2 dir="auto">{title}</h2>}
      {quote && (
        <blockquote className="note-quote" dir="auto">
          {quoteOf(quote)} <CitationChip citation={quote} named />
        </blockquote>
      )}
      {body.text && <CitedText message={body} named />}
      {caveats && <p className="hint">{caveats}</p>}
      {comment && (
        <p className="note-comment" dir="auto">
          {comment}
        </p>
      )}
      <div className="note-actions">
        <IconButton icon={Pencil} label="Edit this note" onClick={() => setDialog("edit")} />
        {arrow(ArrowUp, "Move up", -1)}
        {arrow(ArrowDown, "Move down", 1)}
        <IconButton icon={Trash2} label="Delete this note" onClick={() => setDialog("delete")} />
      </div>
      {dialog === "edit" && (
        <NoteDialog matter={note.matter} note={note} onClose={() => setDialog(null)} />
      )}
      {dialog === "delete" && (
        <Confirm
          title="Delete this note?"
          description="It is deleted for good."
          action="Delete"
          onConfirm={() => attempt(changeNotes(commands.deleteNote(id)))}
          onClose={() => setDialog(null)}
        />
      )}
    </li>
  );
}
