import { FileDown } from "lucide-react";
import { useEffect, useState } from "react";
import { onDragging } from "../ipc/commands";

export function DropOverlay() {
  const [hovering, setHovering] = useState(false);
  useEffect(() => onDragging(setHovering), []);
  if (!hovering) return null;
  return (
    <div className="drop-overlay">
      <FileDown aria-hidden />
      Drop to add to this chat
    </div>
  );
}
