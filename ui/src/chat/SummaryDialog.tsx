import { useState } from "react";
import { attempt } from "../controls/alerts";
import { Choice } from "../controls/Choice";
import { Field } from "../controls/Field";
import { FormDialog } from "../controls/FormDialog";
import { useLoaded } from "../controls/useLoaded";
import { commands, SENTENCES, type SummaryLength, type SummaryPlan } from "../ipc/bindings";
import { summarize } from "./turns";
import "./summary.css";

const LENGTHS: [SummaryLength, string, string][] = [
  ["brief", "Brief", "One paragraph"],
  ["standard", "Standard", "Key facts and main points"],
  ["sections", "By section", "Key facts, and points from every few pages"],
];

interface Props {
  desk: number;
  /** What is chosen at first. */
  plan: SummaryPlan;
  onClose: () => void;
}

export function SummaryDialog({ desk, plan, onClose }: Props) {
  const [length, setLength] = useState(plan.length);
  const [focus, setFocus] = useState(plan.focus);
  const [kind, setKind] = useState(plan.kind ?? "");
  const { value: checklists = [] } = useLoaded(commands.listChecklists);
  const hasFacts = length !== "brief" && !focus.trim();
  const chosen = { length, focus: focus.trim(), kind: (hasFacts && kind) || null };
  return (
    <FormDialog
      title="Summarize"
      description="Every page is read, whatever the length."
      action="Summarize"
      save={() => attempt(summarize(desk, chosen))}
      onClose={onClose}
    >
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
      {hasFacts && (
        <Choice
          label="Kind of document"
          value={kind}
          among={["", ...checklists.map(({ name }) => name), SENTENCES.other_kind]}
          inWords={(name) => name || "Let Carrel tell"}
          onChange={setKind}
        />
      )}
    </FormDialog>
  );
}
