import { CircleAlert, FileText, LockKeyhole, Plus, TriangleAlert, X } from "lucide-react";
import { detach } from "../chat/chats";
import type { Arrival, Desk } from "../chat/desks";
import { attempt } from "../controls/alerts";
import { Button, IconButton } from "../controls/Button";
import { Busy } from "../controls/JobProgress";
import { pickFiles } from "../ipc/commands";
import type { Document } from "../ipc/types";
import { openDocument } from "../viewer/place";
import { extent, unreadableWarning } from "./describe";
import "./documents.css";

export function DocumentChips({ desk }: { desk: Desk }) {
  const documents = desk.chat?.documents ?? [];
  const none = documents.length + desk.arrivals.length === 0;
  return (
    <ul className="chips" aria-label="Documents in this chat">
      {documents.map((document) => (
        <DocumentChip
          key={document.id}
          document={document}
          onRemove={() => attempt(detach(desk.key, document.id))}
        />
      ))}
      {desk.arrivals.map((arrival) => (
        <ArrivalChip key={arrival.offer.id} arrival={arrival} />
      ))}
      <li>
        <Button
          look="quiet"
          icon={Plus}
          aria-label="Add documents"
          onClick={() => attempt(pickFiles())}
        >
          {none ? "Add documents" : "Add"}
        </Button>
      </li>
    </ul>
  );
}

function DocumentChip({ document, onRemove }: { document: Document; onRemove: () => void }) {
  const warning = unreadableWarning(document);
  return (
    <li className="chip" data-state={warning ? "partial" : "ready"}>
      <button
        type="button"
        className="chip-body"
        title={[document.file, extent(document), warning].join("\n").trim()}
        onClick={() => openDocument(document)}
      >
        {warning ? <TriangleAlert role="img" aria-label={warning} /> : <FileText aria-hidden />}
        <span className="truncate">{document.file}</span>
      </button>
      <IconButton icon={X} label={`Take ${document.file} out of this chat`} onClick={onRemove} />
    </li>
  );
}

const ARRIVALS = {
  importing: { icon: <Busy />, says: "Importing" },
  locked: { icon: <LockKeyhole aria-hidden />, says: "Locked" },
  failed: { icon: <CircleAlert aria-hidden />, says: "Not added" },
};

function ArrivalChip({ arrival: { offer, state } }: { arrival: Arrival }) {
  return (
    <li className="chip" data-state={state}>
      <span className="chip-body" role="status">
        {ARRIVALS[state].icon}
        <span className="truncate">{offer.file}</span>
        <span className="chip-state">{ARRIVALS[state].says}</span>
      </span>
    </li>
  );
}
