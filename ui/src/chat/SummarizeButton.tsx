import { SlidersHorizontal, TextAlignStart } from "lucide-react";
import { useState, type SubmitEvent } from "react";
import { attempt } from "../controls/alerts";
import { Button, IconButton } from "../controls/Button";
import { Dialog } from "../controls/Dialog";
import { Field } from "../controls/Field";
import type { SummaryLength } from "../ipc/bindings";
import { summarize } from "./turns";
import "./summary.css";

const LENGTHS: [SummaryLength, string, string][] = [
  ["brief", "Brief", "One paragraph"],
  ["standard", "Standard", "A few paragraphs"],
  ["sections", "By section", "A paragraph for each stretch of pages"],
];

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
        onClick={() => attempt(summarize(desk, { length: "standard", focus: "" }))}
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
      {choosing && <Choices desk={desk} onClose={() => setChoosing(false)} />}
    </span>
  );
}

function Choices({ desk, onClose }: { desk: number; onClose: () => void }) {
  const [length, setLength] = useState<SummaryLength>("standard");
  const [focus, setFocus] = useState("");
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    attempt(summarize(desk, { length, focus: focus.trim() }));
    onClose();
  };
  return (
    <Dialog
      title="Summarize"
      description="Every page is read, whatever the length."
      onClose={onClose}
    >
      <form className="dialog-form" onSubmit={submit}>
        <fieldset className="lengths">
          <legend>Length</legend>
          {LENGTHS.map(([value, name, about]) => (
            <label key={value}>
              <input
                type="radio"
                name="length"
                checked={length === value}
                onChange={() => setLength(value)}
              />
              {name} <small>{about}</small>
            </label>
          ))}
        </fieldset>
        <Field
          label="Focus, if any"
          placeholder="Such as costs and deadlines"
          value={focus}
          onChange={setFocus}
        />
        <div className="dialog-actions">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" look="primary">
            Summarize
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
