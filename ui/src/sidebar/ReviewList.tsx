import { Table2, Trash2 } from "lucide-react";
import { useState } from "react";
import { attempt } from "../controls/alerts";
import { IconButton } from "../controls/Button";
import { Confirm } from "../controls/Dialog";
import { Busy } from "../controls/JobProgress";
import type { ReviewEntry } from "../ipc/bindings";
import { deleteReview, openReview, useReviews } from "../review/reviews";
import { closeViewer } from "../viewer/place";
import { Group } from "./Group";

export function ReviewList({ onGo }: { onGo: () => void }) {
  const entries = useReviews((reviews) => reviews.entries);
  return (
    entries.length > 0 && (
      <Group heading="Review tables">
        {entries.map((entry) => (
          <ReviewRow key={entry.id} entry={entry} onGo={onGo} />
        ))}
      </Group>
    )
  );
}

function ReviewRow({ entry: { id, title }, onGo }: { entry: ReviewEntry; onGo: () => void }) {
  const current = useReviews(({ open }) => open?.id === id);
  const busy = useReviews(({ filling }) => filling[id] !== undefined);
  const [deleting, setDeleting] = useState(false);
  const open = () => {
    attempt(openReview(id));
    closeViewer();
    onGo();
  };
  return (
    <li className="row">
      <button
        type="button"
        className="row-main"
        title={title}
        aria-current={current}
        onClick={open}
      >
        <Table2 aria-hidden />
        <span className="truncate">{title}</span>
        {busy && !current && <Busy />}
      </button>
      <IconButton
        className="row-more"
        icon={Trash2}
        label={`Delete the table ${title}`}
        onClick={() => setDeleting(true)}
      />
      {deleting && (
        <Confirm
          title="Delete this table?"
          description="Its answers are deleted for good. Its documents stay in Carrel."
          action="Delete"
          onConfirm={() => attempt(deleteReview(id))}
          onClose={() => setDeleting(false)}
        />
      )}
    </li>
  );
}
