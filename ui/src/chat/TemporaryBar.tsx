import { EyeOff } from "lucide-react";
import { attempt } from "../controls/alerts";
import { Button } from "../controls/Button";
import { endTemporaryChat, useTemporary } from "./temporary";

export function TemporaryBar() {
  return (
    useTemporary() && (
      <aside className="temporary-bar" aria-label="Temporary chat">
        <EyeOff aria-hidden />
        <p>
          <strong>Temporary chat.</strong> Nothing that you ask or add here is stored.
        </p>
        <Button onClick={() => attempt(endTemporaryChat())}>End and forget</Button>
      </aside>
    )
  );
}
