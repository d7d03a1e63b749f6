import { Plus, Table2 } from "lucide-react";
import { useState, type ComponentProps, type SubmitEvent } from "react";
import { Button } from "../controls/Button";
import { Choice } from "../controls/Choice";
import { Dialog } from "../controls/Dialog";
import { Field } from "../controls/Field";
import { Note } from "../controls/Note";
import { useLoaded } from "../controls/useLoaded";
import { membersOf, useCollections, useLibrary } from "../documents/library";
import { commands, type Document } from "../ipc/bindings";
import { toError } from "../ipc/error";
import { closeViewer } from "../viewer/place";
import { count } from "../words/quantities";
import { startReview } from "./reviews";

/** No collection's id has a space. */
const ALL = "all documents";
const LATER = "none yet";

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
      {asking && <NewReviewDialog documents={documents} onClose={() => setAsking(false)} />}
    </>
  );
}

interface Props {
  /** With none, the user chooses them, and `collection` is offered first. */
  documents?: Document[];
  collection?: string;
  onClose: () => void;
}

export function NewReviewDialog({ documents: given, collection: offered, onClose }: Props) {
  const [library, collections] = [useLibrary(), useCollections()];
  const { value: checklists = [] } = useLoaded(commands.listChecklists);
  const [source, setSource] = useState(offered ?? collections[0]?.id ?? ALL);
  const [listName, setListName] = useState("");
  const [questions, setQuestions] = useState([""]);
  const [error, setError] = useState<string | null>(null);
  const [busy, setBusy] = useState(false);

  const collection = given ? undefined : collections.find(({ id }) => id === source);
  const documents =
    given ?? (collection ? membersOf(collection, library) : source === ALL ? library : []);
  const checklist = checklists.find(({ name }) => name === listName);
  const asked = questions.filter((question) => question.trim());
  const start = async () => {
    const own = await Promise.all(asked.map((question) => commands.suggestColumn(question)));
    const name = [collection?.name, checklist?.name].filter(Boolean).join(": ");
    const columns = [...(checklist?.columns ?? []), ...own];
    await startReview(name, documents, columns, collection?.id ?? null);
    closeViewer();
  };
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    setBusy(true);
    start().then(onClose, (thrown: unknown) => {
      setError(toError(thrown).message);
      setBusy(false);
    });
  };
  const sourceName = (one: string) =>
    collections.find(({ id }) => id === one)?.name ??
    (one === ALL ? "All documents" : "I’ll add them later");
  return (
    <Dialog
      title="New review table"
      description={`Each question is put to each document by itself. It starts with ${count(documents.length, "document")}.`}
      onClose={onClose}
    >
      <form className="dialog-form" onSubmit={submit}>
        {!given && (
          <Choice
            label="Documents"
            value={source}
            among={[...collections.map(({ id }) => id), ALL, LATER]}
            inWords={sourceName}
            onChange={setSource}
          />
        )}
        <Choice
          label="Checklist"
          value={listName}
          among={["", ...checklists.map(({ name }) => name)]}
          inWords={(name) => name || "None"}
          onChange={setListName}
        />
        {checklist && (
          <p className="hint">
            {checklist.columns.map(({ title, question }) => title || question).join(" · ")}
          </p>
        )}
        {questions.map((question, index) => (
          <Field
            key={index}
            label={`Question ${index + 1}`}
            placeholder={checklist ? "Optional" : "Such as: When does the agreement end?"}
            value={question}
            focused={index === questions.length - 1}
            onChange={(value) => setQuestions(questions.with(index, value))}
          />
        ))}
        {error && <Note tone="error">{error}</Note>}
        <div className="dialog-actions review-dialog-actions">
          <Button look="quiet" icon={Plus} onClick={() => setQuestions([...questions, ""])}>
            Another question
          </Button>
          <Button type="submit" look="primary" disabled={busy || (!checklist && !asked.length)}>
            Make the table
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
