import { Plus, Table2 } from "lucide-react";
import { useState, type ComponentProps, type SubmitEvent } from "react";
import { attempt } from "../controls/alerts";
import { Button } from "../controls/Button";
import { Dialog } from "../controls/Dialog";
import { Field } from "../controls/Field";
import type { Document } from "../ipc/bindings";
import { count } from "../words/quantities";
import { startReview } from "./reviews";

/** A button that asks for the questions of a table about `documents`. */
export function NewReview({
  documents,
  ...button
}: { documents: Document[] } & ComponentProps<typeof Button>) {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button icon={Table2} onClick={() => setAsking(true)} {...button}>
        Review table
      </Button>
      {asking && <Questions documents={documents} onClose={() => setAsking(false)} />}
    </>
  );
}

function Questions({ documents, onClose }: { documents: Document[]; onClose: () => void }) {
  const [questions, setQuestions] = useState([""]);
  const asked = questions.filter((question) => question.trim());
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    attempt(startReview(documents, asked));
    onClose();
  };
  return (
    <Dialog
      title="New review table"
      description={`Each question is asked of each of the ${count(documents.length, "document")}, one by one.`}
      onClose={onClose}
    >
      <form className="dialog-form" onSubmit={submit}>
        {questions.map((question, index) => (
          <Field
            key={index}
            label={`Question ${index + 1}`}
            value={question}
            focused={index === questions.length - 1}
            onChange={(value) => setQuestions(questions.with(index, value))}
          />
        ))}
        <div className="dialog-actions review-dialog-actions">
          <Button look="quiet" icon={Plus} onClick={() => setQuestions([...questions, ""])}>
            Another question
          </Button>
          <Button type="submit" look="primary" disabled={asked.length === 0}>
            Make the table
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
