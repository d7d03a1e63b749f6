import { SlidersHorizontal, TextAlignStart } from "lucide-react";
import { useState } from "react";
import { attempt } from "../controls/alerts";
import { Button, IconButton } from "../controls/Button";
import { SummaryDialog } from "./SummaryDialog";
import { summarize, USUAL_SUMMARY } from "./turns";
import "./summary.css";

interface Props {
  desk: number;
  look: "plain" | "primary" | "quiet";
  disabled: boolean;
}

/** Summarizes at a press, with the choices one button along. */
export function SummarizeButton({ desk, look, disabled }: Props) {
  const [choosing, setChoosing] = useState(false);
  const large = look === "quiet" ? "" : "button-large";
  return (
    <span className="summarize" data-look={look}>
      <Button
        look={look}
        className={large}
        icon={TextAlignStart}
        disabled={disabled}
        onClick={() => attempt(summarize(desk, USUAL_SUMMARY))}
      >
        Summarize
      </Button>
      <IconButton
        look={look}
        className={large}
        icon={SlidersHorizontal}
        label="Choose a length or a focus"
        disabled={disabled}
        onClick={() => setChoosing(true)}
      />
      {choosing && (
        <SummaryDialog desk={desk} plan={USUAL_SUMMARY} onClose={() => setChoosing(false)} />
      )}
    </span>
  );
}
