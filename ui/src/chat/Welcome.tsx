import {
  CalendarDays,
  FileDiff,
  FileDown,
  FileText,
  Files,
  FolderOpen,
  Library,
} from "lucide-react";
import type { ReactNode } from "react";
import { showComparison } from "../app/screens";
import { CheckButton } from "../check/CheckButton";
import { attempt } from "../controls/alerts";
import { Button } from "../controls/Button";
import { Busy } from "../controls/JobProgress";
import { caveat, extent, isNumbered } from "../documents/describe";
import { NAMED_DOCUMENTS } from "../documents/DocumentChips";
import { useCollection } from "../documents/library";
import { activity, isPending } from "../documents/queue";
import { commands, type Document } from "../ipc/bindings";
import { NewReview } from "../review/NewReview";
import { openDocument } from "../viewer/place";
import { count, fileSize } from "../words/quantities";
import { mustWait, type Desk } from "./desks";
import { Overview } from "./Overview";
import { SummarizeButton } from "./SummarizeButton";
import { askOffered, makeTimeline } from "./turns";

/** A chat with no messages: a drop target, then its documents with the offer to summarize. */
export function Welcome({ desk, ready }: { desk: Desk; ready: boolean }) {
  const documents = desk.chat?.documents ?? [];
  const coming = desk.arrivals.filter(isPending);
  const collection = useCollection(desk.chat?.collection);
  const total = documents.length + coming.length;
  if (total === 0) return <DropTarget local={!desk.chat?.setup.server} />;

  const many = total > NAMED_DOCUMENTS;
  const [first, second] = total === 2 ? documents : [];
  const waiting = !ready || coming.length > 0;
  return (
    <div className="welcome">
      <div className="offer">
        <h1>{mustWait(desk) ? "Getting ready…" : "Ready when you are"}</h1>
        <ul>
          {many ? (
            <Heap name={collection?.name} documents={documents} growing={coming.length > 0} />
          ) : (
            <>
              {documents.map((document) => (
                <DocumentCard key={document.id} document={document} />
              ))}
              {coming.map((arrival) => (
                <li key={`arrival ${arrival.id}`} className="offer-document">
                  <Card icon={<Busy />} name={arrival.file} detail={activity(arrival)} />
                </li>
              ))}
            </>
          )}
        </ul>
        <div className="offer-actions">
          <SummarizeButton desk={desk.key} look={many ? "plain" : "primary"} disabled={waiting} />
          {total > 1 && (
            <NewReview documents={documents} className="button-large" disabled={waiting} />
          )}
          {first && second && (
            <Button
              className="button-large"
              icon={FileDiff}
              onClick={() => showComparison(first, second)}
            >
              Compare
            </Button>
          )}
          <Button
            className="button-large"
            icon={CalendarDays}
            disabled={coming.length > 0}
            onClick={() => attempt(makeTimeline(desk.key))}
          >
            Timeline
          </Button>
          <CheckButton className="button-large" disabled={coming.length > 0} />
        </div>
        <p>or ask a question below</p>
        {total === 1 &&
          documents.map((document) => (
            <Overview
              key={document.id}
              document={document}
              onAsk={waiting ? undefined : (question) => attempt(askOffered(desk.key, question))}
            />
          ))}
      </div>
    </div>
  );
}

interface CardProps {
  icon: ReactNode;
  name: string;
  detail: string;
  warning?: string | null;
}

function Card({ icon, name, detail, warning }: CardProps) {
  return (
    <>
      <span className="offer-icon">{icon}</span>
      <span className="offer-text">
        <strong className="truncate">{name}</strong>
        <span>{detail}</span>
        <span className="offer-warning">{warning}</span>
      </span>
    </>
  );
}

function DocumentCard({ document }: { document: Document }) {
  return (
    <li>
      <button type="button" className="offer-document" onClick={() => openDocument(document)}>
        <Card
          icon={<FileText aria-hidden />}
          name={document.file}
          detail={extent(document)}
          warning={caveat(document)}
        />
      </button>
    </li>
  );
}

/** Many documents on one card. `name` is their collection's. */
function Heap(props: { name: string | undefined; documents: Document[]; growing: boolean }) {
  const { name, documents, growing } = props;
  const number = count(documents.length, "document");
  const total = (amount: "pages" | "bytes") => documents.reduce((sum, one) => sum + one[amount], 0);
  const size = documents.every(isNumbered)
    ? count(total("pages"), "page")
    : fileSize(total("bytes"));
  const warned = documents.filter(caveat).length;
  return (
    <li className="offer-document">
      <Card
        icon={name ? <Library aria-hidden /> : <Files aria-hidden />}
        name={name ?? number}
        detail={`${name ? `${number} · ` : ""}${size}${growing ? " so far" : ""}`}
        warning={warned > 0 ? `${count(warned, "document")} with a warning` : null}
      />
    </li>
  );
}

function DropTarget({ local }: { local: boolean }) {
  return (
    <div className="welcome">
      <div className="drop-target">
        <span className="drop-target-icon">
          <FileDown aria-hidden />
        </span>
        <h1>Drop a document here</h1>
        <p>
          Get a summary, ask questions, and check each answer against the page.{" "}
          {local && " Nothing leaves this computer."}
        </p>
        <Button
          look="primary"
          className="button-large"
          icon={FolderOpen}
          onClick={() => attempt(commands.pickFiles(false))}
        >
          Choose files
        </Button>
        <small>PDF, Word, Excel, e-mail, scans and more, or a whole folder</small>
      </div>
    </div>
  );
}
