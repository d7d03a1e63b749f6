import { Fragment } from "react";
import type { Citation, Mark } from "../ipc/bindings";
import { CitationChip } from "./CitationChip";
import { VerdictButton } from "./VerdictButton";
import "./marks.css";

interface Props {
  mark: Mark;
  /** Those that the mark has indices into. */
  among: Citation[];
  /** Whether a place needs its file's name. */
  named: boolean;
  onKeep?: () => void;
}

/** What stands after a claim: its verdict, its places, and what is amiss in the cited text. */
export function ClaimMark({ mark, among, named, onKeep }: Props) {
  const citations = mark.citations.flatMap((index) => among[index] ?? []);
  const [first, ...others] = citations;
  // With no source, each doubt only says so again.
  const doubts = mark.verdict === "no_source" ? [] : mark.doubts;
  return (
    <span className="claim-mark" data-verdict={mark.verdict}>
      <span className="tied">
        &nbsp;
        <span className="verdict-and-place" dir="ltr">
          <VerdictButton mark={mark} citations={citations} onKeep={onKeep} />
          {first && <CitationChip citation={first} named={named} />}
        </span>
      </span>
      {others.map((citation, index) => (
        <Fragment key={index}>
          {" "}
          <CitationChip citation={citation} named={named} />
        </Fragment>
      ))}
      {doubts.length > 0 && (
        <>
          {" "}
          <span className="doubt" dir="ltr">
            {doubts.join("; ")}
          </span>
        </>
      )}
    </span>
  );
}
