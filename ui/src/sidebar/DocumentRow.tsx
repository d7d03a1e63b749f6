import { FileText, Plus } from "lucide-react";
import { useScreen } from "../app/screens";
import { attach } from "../chat/chats";
import { currentDesk, useDesks } from "../chat/desks";
import { attempt } from "../controls/alerts";
import { extent } from "../documents/describe";
import { DocumentMenu } from "../documents/DocumentMenu";
import { changeLibrary, useCollection } from "../documents/library";
import type { Document } from "../ipc/bindings";
import { addRow, useReviews } from "../review/reviews";
import { openDocument } from "../viewer/place";

export function DocumentRow({ document, onGo }: { document: Document; onGo: () => void }) {
  const { id, file } = document;
  const attached = useDesks((desks) =>
    currentDesk(desks)?.chat?.documents.some((other) => other.id === id),
  );
  const collection = useCollection(useDesks((desks) => currentDesk(desks)?.chat?.collection));
  const table = useReviews(({ open }) => open);
  const isElsewhere = useScreen(({ screen }) => screen !== null);
  const isHere = table ? table.rows.some((row) => row.document === id) : attached;
  const here = table ? "this table" : (collection?.name ?? "this chat");

  const open = () => {
    openDocument(document);
    onGo();
  };
  const add = () => {
    const { current } = useDesks.getState();
    attempt(table ? addRow(table.id, document) : changeLibrary(attach(current, document)));
    onGo();
  };
  return (
    <li className="row">
      <button
        type="button"
        className="row-main"
        title={[file, ...document.other_names, extent(document)].join("\n")}
        onClick={open}
      >
        <FileText aria-hidden />
        <span className="truncate">{file}</span>
      </button>
      <DocumentMenu
        className="row-more"
        document={document}
        first={
          isElsewhere || isHere ? [] : [{ label: `Add to ${here}`, icon: Plus, onSelect: add }]
        }
        onGo={onGo}
      />
    </li>
  );
}
