import { Download, Play, Plus, Square } from "lucide-react";
import { useState, type ReactNode } from "react";
import { attempt } from "../controls/alerts";
import { Button } from "../controls/Button";

import { JobProgress } from "../controls/JobProgress";
import { PromptDialog } from "../controls/PromptDialog";
import { ArrivalNotes } from "../documents/ArrivalNotes";
import { useQueue } from "../documents/queue";
import { QueueBar } from "../documents/QueueBar";
import { commands, type Message, type Review } from "../ipc/bindings";
import { CitedText } from "../reply/CitedText";

import { openDocument, openPassage } from "../viewer/place";
import { count } from "../words/quantities";
import { addQuestion, fill, isFinished, stopFilling, useReviews } from "./reviews";
import "./review.css";

/** `leading` starts the header: the sidebar's button, in a narrow window. */
export function ReviewPane({ review, leading }: { review: Review; leading: ReactNode }) {
  const { id, questions, rows } = review;
  const filling = useReviews((reviews) => reviews.filling[id]);
  const arrivals = useQueue().files.filter((file) => file.review === id);
  const [adding, setAdding] = useState(false);
  const open =
    rows.length * questions.length - rows.flatMap(({ cells }) => cells).filter(isFinished).length;
  return (
    <main className="chat review">
      <header className="chat-header">
        {leading}
        <h1>Review table</h1>
        <Button
          look="quiet"
          icon={Plus}
          disabled={Boolean(filling)}
          onClick={() => setAdding(true)}
        >
          Add a question
        </Button>
        <Button look="quiet" icon={Download} onClick={() => attempt(commands.exportReview(id))}>
          Export CSV
        </Button>
      </header>
      <QueueBar arrivals={arrivals} welcoming={false} />
      <ArrivalNotes arrivals={arrivals} mayFocus />
      <div className="review-scroller" role="region" aria-label="Answers" tabIndex={0}>
        <table>
          <thead>
            <tr>
              <th scope="col">Document</th>
              {questions.map((question, index) => (
                <th key={index} scope="col" dir="auto">
                  {question}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ id: row, document, file, cells }) => (
              <tr key={row}>
                <th scope="row">
                  <button type="button" onClick={() => openDocument({ id: document, file })}>
                    {file}
                  </button>
                </th>
                {cells.map((cell, index) => (
                  <td key={index}>
                    <Cell reply={cell} />
                    <Remarks reply={cell} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {(filling ?? open > 0) && (
        <footer className="review-footer">
          {filling ? (
            <>
              <JobProgress progress={filling.progress} idle="Starting" />
              <Button icon={Square} onClick={() => attempt(stopFilling(id))}>
                Stop
              </Button>
            </>
          ) : (
            <>
              <p>{count(open, "cell")} still to answer</p>
              <Button look="primary" icon={Play} onClick={() => attempt(fill(id))}>
                Continue
              </Button>
            </>
          )}
        </footer>
      )}
      {adding && (
        <PromptDialog
          title="Add a question"
          description="It is asked of each document."
          label="Question"
          action="Add"
          save={(question) => attempt(addQuestion(id, question))}
          onClose={() => setAdding(false)}
        />
      )}
    </main>
  );
}

function Remarks({ reply }: { reply: Message | null }) {
  if (!isFinished(reply)) return null;
  const remarks = [...(reply.state === "cut" ? [reply.wording.outcome] : []), ...reply.notes];
  return remarks.length > 0 && <p className="review-remark">{remarks.join(" ")}</p>;
}

function Cell({ reply }: { reply: Message | null }) {
  if (!isFinished(reply)) return <span className="review-blank">Not answered yet</span>;
  // One that was cut off may just not have come to its answer.
  if (reply.found || reply.state === "cut") return <CitedText message={reply} />;
  const [nearest] = reply.nearest;
  return (
    <span className="review-blank">
      Not found{" "}
      {nearest && (
        <button
          type="button"
          className="citation citation-closest"
          onClick={() => openPassage(nearest)}
        >
          <span className="citation-place">nearest: {nearest.place}</span>
        </button>
      )}
    </span>
  );
}
