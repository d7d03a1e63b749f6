import { FileCheck } from "lucide-react";
import type { ComponentProps } from "react";
import { Button } from "../controls/Button";
import { openDraft } from "./draft";

export function CheckButton(props: ComponentProps<typeof Button>) {
  return (
    <Button
      icon={FileCheck}
      title="Check a draft against the documents, sentence by sentence"
      onClick={openDraft}
      {...props}
    >
      <span className="check-label">Check a draft</span>
    </Button>
  );
}
