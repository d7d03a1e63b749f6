import { Download, Play, Plus, Square } from "lucide-react";
import { useState, type ReactNode } from "react";
import { attempt } from "../controls/alerts";
import { Button } from "../controls/Button";

import { JobProgress } from "../controls/JobProgress";
import { PromptDialog } from "../controls/PromptDialog";
import { exportReview } from "../ipc/reviews";
import type { Message, Review } from "../ipc/types";
import { CitedText } from "../reply/CitedText";
import { openDocument, openPassage } from "../viewer/place";
import { count } from "../words/quantities";
import { addQuestion, fill, isFinished, stopFilling, useReviews } from "./reviews";
import "./review.css";

/** `leading` starts the header: the sidebar's button, in a narrow window. */
export function ReviewPane({ review, leading }: { review: Review; leading: ReactNode }) {
  const { id, questions, rows } = review;
  const filling = useReviews((reviews) => reviews.filling[id]);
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
        <Button look="quiet" icon={Download} onClick={() => attempt(exportReview(id))}>
          Export CSV
        </Button>
      </header>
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
            {rows.map(({ chat, document, file, cells }) => (
              <tr key={chat}>
                <th scope="row">
                  <button type="button" onClick={() => openDocument({ id: document, file })}>
                    {file}
                  </button>
                </th>
                {questions.map((_, index) => (
                  <td key={index}>
                    <Cell reply={cells[index]} />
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

function Cell({ reply }: { reply: Message | undefined }) {
  if (!isFinished(reply)) return <span className="review-blank">Not answered yet</span>;
  if (reply.found) return <CitedText message={reply} />;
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
          nearest, p. {nearest.page}
        </button>
      )}
    </span>
  );
}
