import { FileDown } from "lucide-react";
import { useEffect, useState } from "react";
import { currentDesk, useDesks } from "../chat/desks";
import { onDragging } from "../ipc/events";
import { useReviews } from "../review/reviews";
import { useCollection } from "./library";

export function DropOverlay() {
  const [hovering, setHovering] = useState(false);
  useEffect(() => onDragging(setHovering), []);
  const collection = useCollection(useDesks((desks) => currentDesk(desks)?.chat?.collection));
  const atATable = useReviews(({ open }) => open !== null);
  if (!hovering) return null;
  return (
    <div className="drop-overlay">
      <FileDown aria-hidden />
      Drop to add to {atATable ? "this table" : (collection?.name ?? "this chat")}
    </div>
  );
}
