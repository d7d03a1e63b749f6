import { ClipboardList, Ellipsis, FileText, Plus, SquarePen, Trash2 } from "lucide-react";
import { useState } from "react";
import { attach, newChat } from "../chat/chats";
import { currentDesk, useDesks } from "../chat/desks";
import { attempt } from "../controls/alerts";
import { IconButton } from "../controls/Button";
import { Confirm } from "../controls/Dialog";
import { Menu, type MenuItem } from "../controls/Menu";
import { extent } from "../documents/describe";
import { ImportReport } from "../documents/ImportReport";
import { changeLibrary, removeDocument, useCollection } from "../documents/library";
import type { Document } from "../ipc/types";
import { openDocument } from "../viewer/place";

export function DocumentRow({ document, onGo }: { document: Document; onGo: () => void }) {
  const { id, file } = document;
  const attached = useDesks((desks) =>
    currentDesk(desks)?.chat?.documents.some((other) => other.id === id),
  );
  const collection = useCollection(useDesks((desks) => currentDesk(desks)?.chat?.collection));
  const [reporting, setReporting] = useState(false);
  const [removing, setRemoving] = useState(false);

  const open = () => {
    openDocument(document);
    onGo();
  };
  const add = () => {
    attempt(changeLibrary(attach(useDesks.getState().current, id)));
    onGo();
  };
  const start = () => {
    newChat();
    add();
  };
  const items: MenuItem[] = [
    ...(attached
      ? []
      : [{ label: `Add to ${collection?.name ?? "this chat"}`, icon: Plus, onSelect: add }]),
    { label: "Start a new chat with it", icon: SquarePen, onSelect: start },
    { label: "Import report", icon: ClipboardList, onSelect: () => setReporting(true) },
    { label: "Remove from Carrel", icon: Trash2, danger: true, onSelect: () => setRemoving(true) },
  ];

  return (
    <li className="row">
      <button
        type="button"
        className="row-main"
        title={`${file}\n${extent(document)}`}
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
      {removing && (
        <Confirm
          title="Remove this document?"
          description={`Carrel’s copy of “${file}” is deleted, and citations of it will no longer open. Your own file is not touched.`}
          action="Remove"
          onConfirm={() => attempt(removeDocument(id))}
          onClose={() => setRemoving(false)}
        />
      )}
    </li>
  );
}
