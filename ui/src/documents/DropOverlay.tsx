import { FileDown } from "lucide-react";
import { useEffect, useState } from "react";
import { usePanel } from "../app/panels";
import { currentDesk, useDesks } from "../chat/desks";
import { onDragging } from "../ipc/events";
import { useReviews } from "../review/reviews";
import { useCollection } from "./library";

export function DropOverlay() {
  const [hovering, setHovering] = useState(false);
  useEffect(() => onDragging(setHovering), []);
  const collection = useCollection(useDesks((desks) => currentDesk(desks)?.chat?.collection));
  const atATable = useReviews(({ open }) => open !== null);
  const asDraft = usePanel(({ panel }) => panel === "draft");
  if (!hovering) return null;
  const place = atATable ? "this table" : (collection?.name ?? "this chat");
  return (
    <div className="drop-overlay">
      <FileDown aria-hidden />
      {asDraft ? "Drop to use as the draft" : `Drop to add to ${place}`}
    </div>
  );
}
