import type { Heading } from "../ipc/bindings";
import "./outline.css";

interface Props {
  headings: Heading[];
  /** The one that the user is reading under. */
  current?: Heading;
  onChoose: (heading: Heading) => void;
}

/** A document's headings and clauses. */
export function Outline({ headings, current, onChoose }: Props) {
  return (
    <ul className="outline">
      {headings.map((heading, index) => (
        <li key={index}>
          <button
            type="button"
            data-depth={Math.min(heading.depth, 3)}
            aria-current={heading === current}
            onClick={() => onChoose(heading)}
          >
            <span className="truncate" dir="auto">
              {heading.text}
            </span>
            <span>{heading.place}</span>
          </button>
        </li>
      ))}
    </ul>
  );
}
