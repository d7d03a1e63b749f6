import { FileText, Library, Plus, X } from "lucide-react";
import { useState } from "react";
import { showCollection } from "../app/screens";
import { detach, scopeTo } from "../chat/chats";
import type { Desk } from "../chat/desks";
import { attempt } from "../controls/alerts";
import { Button, IconButton } from "../controls/Button";
import { Busy } from "../controls/JobProgress";
import { commands, type Collection, type Document, type Import } from "../ipc/bindings";
import { openDocument } from "../viewer/place";
import { count } from "../words/quantities";
import { AddMenu } from "./AddMenu";
import { CaveatButton } from "./CaveatButton";
import { ChatDocuments } from "./ChatDocuments";
import { caveat, extent } from "./describe";
import { useCollection } from "./library";
import { isPending } from "./queue";
import "./documents.css";
import "./shelves.css";

/** Past this many, a chat's documents are counted instead of named. */
export const NAMED_DOCUMENTS = 4;

export function DocumentChips({ desk }: { desk: Desk }) {
  const documents = desk.chat?.documents ?? [];
  const coming = desk.arrivals.filter(isPending);
  const collection = useCollection(desk.chat?.collection);
  const total = documents.length + coming.length;
  return (
    <ul className="chips" aria-label="Documents in this chat">
      {collection ? (
        <CollectionChip collection={collection} onRemove={() => attempt(scopeTo(desk.key, null))} />
      ) : total > NAMED_DOCUMENTS ? (
        <CountChip desk={desk} />
      ) : (
        <>
          {documents.map((document) => (
            <DocumentChip
              key={document.id}
              document={document}
              onRemove={() => attempt(detach(desk.key, document.id))}
            />
          ))}
          {coming.map((arrival) => (
            <ArrivalChip key={arrival.id} arrival={arrival} />
          ))}
        </>
      )}
      <li>
        <AddMenu pick={commands.pickFiles}>
          <Button look="quiet" icon={Plus} aria-label="Add documents">
            {total === 0 && !collection ? "Add documents" : "Add"}
          </Button>
        </AddMenu>
      </li>
    </ul>
  );
}

function DocumentChip({ document, onRemove }: { document: Document; onRemove: () => void }) {
  const warning = caveat(document);
  return (
    <li className="chip" data-state={warning ? "partial" : "ready"}>
      <button
        type="button"
        className="chip-body"
        title={`${document.file}\n${extent(document)}`}
        onClick={() => openDocument(document)}
      >
        <FileText aria-hidden />
        <span className="truncate">{document.file}</span>
      </button>
      <CaveatButton document={document} label={warning ?? undefined} />
      <IconButton icon={X} label={`Take ${document.file} out of this chat`} onClick={onRemove} />
    </li>
  );
}

function ArrivalChip({ arrival: { id, file } }: { arrival: Import }) {
  return (
    <li className="chip" data-state="importing">
      <span className="chip-body" role="status">
        <Busy />
        <span className="truncate">{file}</span>
        <span className="chip-state">Importing</span>
      </span>
      <IconButton
        icon={X}
        label={`Cancel ${file}`}
        onClick={() => attempt(commands.withdrawImport(id))}
      />
    </li>
  );
}

function CountChip({ desk }: { desk: Desk }) {
  const [open, setOpen] = useState(false);
  return (
    <li className="chip" data-state="many">
      <button type="button" className="chip-body" onClick={() => setOpen(true)}>
        <FileText aria-hidden />
        {count(desk.chat?.documents.length ?? 0, "document")}
      </button>
      {open && <ChatDocuments desk={desk} onClose={() => setOpen(false)} />}
    </li>
  );
}

function CollectionChip(props: { collection: Collection; onRemove: () => void }) {
  const { collection, onRemove } = props;
  return (
    <li className="chip" data-state="collection">
      <button type="button" className="chip-body" onClick={() => showCollection(collection.id)}>
        <Library aria-hidden />
        <span className="truncate">{collection.name}</span>
        <span className="chip-state">{count(collection.documents.length, "document")}</span>
      </button>
      <IconButton icon={X} label={`Take ${collection.name} out of this chat`} onClick={onRemove} />
    </li>
  );
}
