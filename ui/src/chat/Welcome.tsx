import { FileDown, FileText, FolderOpen, TextAlignStart } from "lucide-react";
import { attempt } from "../controls/alerts";
import { Button } from "../controls/Button";
import { Busy } from "../controls/JobProgress";
import { extent, unreadableWarning } from "../documents/describe";
import { pickFiles } from "../ipc/commands";
import { openDocument } from "../viewer/place";
import { isImporting, type Desk } from "./desks";
import { summarize } from "./turns";

/** A chat with no messages: a drop target, then its documents with the offer to summarize. */
export function Welcome({ desk, ready }: { desk: Desk; ready: boolean }) {
  const documents = desk.chat?.documents ?? [];
  if (documents.length === 0 && !isImporting(desk)) return <DropTarget />;

  const importing = desk.arrivals.filter(({ state }) => state === "importing");
  return (
    <div className="welcome">
      <div className="offer">
        <h1>{importing.length > 0 ? "Getting ready…" : "Ready when you are"}</h1>
        <ul>
          {documents.map((document) => (
            <li key={document.id}>
              <button
                type="button"
                className="offer-document"
                onClick={() => openDocument(document)}
              >
                <span className="offer-icon">
                  <FileText aria-hidden />
                </span>
                <span className="offer-text">
                  <strong className="truncate">{document.file}</strong>
                  <span>{extent(document)}</span>
                  <span className="offer-warning">{unreadableWarning(document)}</span>
                </span>
              </button>
            </li>
          ))}
          {importing.map(({ offer }) => (
            <li key={offer.id} className="offer-document">
              <span className="offer-icon">
                <Busy />
              </span>
              <span className="offer-text">
                <strong className="truncate">{offer.file}</strong>
                <span>Finding the text…</span>
              </span>
            </li>
          ))}
        </ul>
        <Button
          look="primary"
          className="button-large"
          icon={TextAlignStart}
          disabled={!ready}
          onClick={() => attempt(summarize(desk.key))}
        >
          Summarize
        </Button>
        <p>or ask a question below</p>
      </div>
    </div>
  );
}

function DropTarget() {
  return (
    <div className="welcome">
      <div className="drop-target">
        <span className="drop-target-icon">
          <FileDown aria-hidden />
        </span>
        <h1>Drop a document here</h1>
        <p>
          Get a summary, ask questions, and check each answer against the page. Nothing leaves this
          computer.
        </p>
        <Button
          look="primary"
          className="button-large"
          icon={FolderOpen}
          onClick={() => attempt(pickFiles())}
        >
          Choose files
        </Button>
        <small>PDF, Word, text, Markdown and more</small>
      </div>
    </div>
  );
}
