import * as Popover from "@radix-ui/react-popover";
import {
  Bookmark,
  Check,
  CircleDashed,
  CircleQuestionMark,
  Equal,
  TriangleAlert,
  type LucideIcon,
} from "lucide-react";
import { useId, useRef, useState } from "react";
import { Button } from "../controls/Button";
import type { Citation, Mark, Verdict } from "../ipc/bindings";
import { Passages } from "./Passages";

export const VERDICT_ICONS: Record<Verdict, LucideIcon> = {
  supported: Check,
  words_found: Equal,
  unsure: CircleQuestionMark,
  contradicted: TriangleAlert,
  no_source: CircleDashed,
};

interface Props {
  mark: Mark;
  citations: Citation[];
  onKeep?: () => void;
}

/** A claim's verdict, which a click explains. */
export function VerdictButton({ mark, citations, onKeep }: Props) {
  const { verdict, label, explanation, doubts } = mark;
  const Icon = verdict ? VERDICT_ICONS[verdict] : Equal;
  const isCalm = verdict === null || verdict === "supported";
  const [open, setOpen] = useState(false);
  const id = useId();

  // The viewer takes the focus, and gives it back to whatever had it last.
  const button = useRef<HTMLButtonElement>(null);
  const wentToPage = useRef(false);
  const goToPage = () => {
    wentToPage.current = true;
    button.current?.focus();
    setOpen(false);
  };
  const onCloseAutoFocus = (event: Event) => {
    if (wentToPage.current) event.preventDefault();
    wentToPage.current = false;
  };

  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger
        ref={button}
        className="verdict"
        aria-label={label}
        title={isCalm ? label : undefined}
      >
        <Icon aria-hidden />
        {!isCalm && <span>{label}</span>}
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="floating verdict-explained"
          data-verdict={verdict}
          aria-labelledby={`${id}-label`}
          aria-describedby={`${id}-why`}
          align="start"
          sideOffset={6}
          collisionPadding={8}
          hideWhenDetached
          onCloseAutoFocus={onCloseAutoFocus}
        >
          <h2 id={`${id}-label`}>
            <Icon aria-hidden />
            <span>{label}</span>
          </h2>
          <div id={`${id}-why`} className="verdict-why">
            <p>{explanation}</p>
            {doubts.length > 0 && (
              <ul>
                {doubts.map((doubt, index) => (
                  <li key={index}>{doubt}</li>
                ))}
              </ul>
            )}
          </div>
          <Passages whole title="Cited text" passages={citations} onOpen={goToPage} />
          {onKeep && (
            <Popover.Close asChild>
              <Button icon={Bookmark} onClick={onKeep}>
                Keep this sentence
              </Button>
            </Popover.Close>
          )}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
