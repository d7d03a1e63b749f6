import {
  ArrowDown,
  ArrowLeft,
  ArrowRight,
  ArrowUp,
  ChevronDown,
  ListFilter,
  Pencil,
  Trash2,
} from "lucide-react";
import { useMemo, useState } from "react";
import { attempt } from "../controls/alerts";
import { Confirm } from "../controls/Dialog";
import { Menu, type MenuItem } from "../controls/Menu";
import { commands, type Review, type ReviewColumn } from "../ipc/bindings";
import { ColumnDialog } from "./ColumnDialog";
import { KINDS } from "./kinds";
import { change, extend } from "./reviews";
import type { View } from "./view";

/** A column with more different texts than this is filtered by typing. */
const MOST_FILTERS = 6;

interface Viewing {
  view: View;
  onView: (view: View) => void;
}

interface HeaderProps extends Viewing {
  column: number | null;
  heading: string;
  detail: string;
  question?: string;
  items?: MenuItem[];
}

function Header({ column, heading, detail, question, items = [], view, onView }: HeaderProps) {
  const sort = view.sort?.column === column ? view.sort : null;
  const sortBy = (descending: boolean) => () => onView({ ...view, sort: { column, descending } });
  const sorts = [
    { label: "Sort ascending", icon: ArrowUp, onSelect: sortBy(false) },
    { label: "Sort descending", icon: ArrowDown, onSelect: sortBy(true) },
  ];
  const Icon = sort ? (sort.descending ? ArrowDown : ArrowUp) : ChevronDown;
  return (
    <th scope="col" aria-sort={sort ? (sort.descending ? "descending" : "ascending") : undefined}>
      <Menu items={[...sorts, ...items]}>
        <button type="button" title={question}>
          <span className="column-heading" dir="auto">
            {heading}
          </span>
          <span className="column-kind">
            {detail}
            <Icon aria-hidden />
          </span>
        </button>
      </Menu>
    </th>
  );
}

export function DocumentHeader(viewing: Viewing) {
  return <Header column={null} heading="Document" detail="File name" {...viewing} />;
}

interface Props extends Viewing {
  review: Review;
  column: ReviewColumn;
  at: number;
}

export function ColumnHeader({ review, column, at, view, onView }: Props) {
  const { id, title, question, type } = column;
  const [dialog, setDialog] = useState<"edit" | "delete" | null>(null);
  const close = () => setDialog(null);
  const texts = useMemo(
    () => [...new Set(review.rows.flatMap(({ cells }) => cells[at]?.text ?? []))],
    [review.rows, at],
  );
  const isShort = type !== "text" && type !== "quotation" && texts.length <= MOST_FILTERS;
  const moveTo = (to: number) => () => attempt(change(commands.moveColumn(id, to)));
  const items: MenuItem[] = [
    ...(isShort && texts.length > 1 ? texts.toSorted() : []).map((text) => ({
      label: `Show only “${text}”`,
      icon: ListFilter,
      onSelect: () => onView({ ...view, only: { column: id, text } }),
    })),
    { label: "Edit…", icon: Pencil, onSelect: () => setDialog("edit") },
    ...(at > 0 ? [{ label: "Move left", icon: ArrowLeft, onSelect: moveTo(at - 1) }] : []),
    ...(at + 1 < review.columns.length
      ? [{ label: "Move right", icon: ArrowRight, onSelect: moveTo(at + 1) }]
      : []),
    { label: "Delete…", icon: Trash2, danger: true, onSelect: () => setDialog("delete") },
  ];
  return (
    <>
      <Header
        {...{ question, items, view, onView }}
        column={id}
        heading={title || question}
        detail={KINDS[type].name}
      />
      {dialog === "edit" && (
        <ColumnDialog
          column={column}
          save={(edited) => extend(review.id, commands.setColumn(id, edited))}
          onClose={close}
        />
      )}
      {dialog === "delete" && (
        <Confirm
          title="Delete this column?"
          description={`The answers, corrections and comments under “${title || question}” are deleted for good.`}
          action="Delete"
          onConfirm={() => attempt(change(commands.deleteColumn(id)))}
          onClose={close}
        />
      )}
    </>
  );
}
