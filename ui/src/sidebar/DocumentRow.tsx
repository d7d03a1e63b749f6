import { ClipboardList, Ellipsis, FileText, Plus, SquarePen, Trash2 } from "lucide-react";
import { useState } from "react";
import { attach, newChat } from "../chat/chats";
import { currentDesk, useDesks } from "../chat/desks";
import { attempt } from "../controls/alerts";
import { IconButton } from "../controls/Button";

import { Menu, type MenuItem } from "../controls/Menu";
import { extent } from "../documents/describe";
import { ImportReport } from "../documents/ImportReport";
import { changeLibrary, useCollection } from "../documents/library";
import { RemoveDialog } from "../documents/RemoveDialog";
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
  const isHere = table ? table.rows.some((row) => row.document === id) : attached;
  const here = table ? "this table" : (collection?.name ?? "this chat");
  const [reporting, setReporting] = useState(false);
  const [removing, setRemoving] = useState(false);

  const open = () => {
    openDocument(document);
    onGo();
  };
  const add = () => {
    const { open } = useReviews.getState();
    const { current } = useDesks.getState();
    attempt(open ? addRow(open.id, document) : changeLibrary(attach(current, document)));
    onGo();
  };
  const start = () => {
    newChat();
    add();
  };
  const items: MenuItem[] = [
    ...(isHere ? [] : [{ label: `Add to ${here}`, icon: Plus, onSelect: add }]),
    { label: "Start a new chat with it", icon: SquarePen, onSelect: start },
    { label: "Import report", icon: ClipboardList, onSelect: () => setReporting(true) },
    { label: "Remove from Carrel", icon: Trash2, danger: true, onSelect: () => setRemoving(true) },
  ];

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
      <Menu items={items}>
        <IconButton
          className="row-more"
          icon={Ellipsis}
          label={`Options for the document ${file}`}
        />
      </Menu>
      {reporting && <ImportReport document={document} onClose={() => setReporting(false)} />}
      {removing && <RemoveDialog document={document} onClose={() => setRemoving(false)} />}
    </li>
  );
}
