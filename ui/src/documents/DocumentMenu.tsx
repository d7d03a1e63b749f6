import {
  ClipboardList,
  Download,
  Ellipsis,
  FileDiff,
  History,
  Pencil,
  SquarePen,
  Trash2,
} from "lucide-react";
import { useState } from "react";
import { showComparison } from "../app/screens";
import { attach, newChat } from "../chat/chats";
import { useDesks } from "../chat/desks";
import { CompareDialog } from "../compare/CompareDialog";
import { attempt } from "../controls/alerts";
import { IconButton } from "../controls/Button";
import { Menu, type MenuItem } from "../controls/Menu";
import { PromptDialog } from "../controls/PromptDialog";
import { showToast } from "../controls/toasts";
import { commands, type Document } from "../ipc/bindings";
import { refreshReviews } from "../review/reviews";
import { ImportReport } from "./ImportReport";
import { changeLibrary, useLibrary } from "./library";
import { RemoveDialog } from "./RemoveDialog";

interface Props {
  document: Document;
  /** What the list that it stands in can do with it. */
  first?: MenuItem[];
  className?: string;
  /** Hears that the user went somewhere. */
  onGo?: () => void;
}

export function DocumentMenu({ document, first = [], className, onGo }: Props) {
  const [dialog, setDialog] = useState<"compare" | "rename" | "report" | "remove" | null>(null);
  const close = () => setDialog(null);
  const start = () => {
    newChat();
    attempt(changeLibrary(attach(useDesks.getState().current, document)));
    onGo?.();
  };
  const showChanges = () => {
    showEarlierChanges(document);
    onGo?.();
  };
  const save = async () => {
    if (await commands.saveDocument(document))
      showToast({ text: "Saved. That file is not encrypted." });
  };
  const items: MenuItem[] = [
    ...first,
    { label: "Start a new chat with it", icon: SquarePen, onSelect: start },
    ...(document.earlier
      ? [{ label: "Show what changed", icon: History, onSelect: showChanges }]
      : []),
    { label: "Compare with…", icon: FileDiff, onSelect: () => setDialog("compare") },
    { label: "Rename…", icon: Pencil, onSelect: () => setDialog("rename") },
    { label: "Save a copy…", icon: Download, onSelect: () => attempt(save()) },
    { label: "Import report", icon: ClipboardList, onSelect: () => setDialog("report") },
    {
      label: "Remove from Carrel",
      icon: Trash2,
      danger: true,
      onSelect: () => setDialog("remove"),
    },
  ];
  return (
    <>
      <Menu items={items}>
        <IconButton
          className={className}
          icon={Ellipsis}
          label={`Options for the document ${document.file}`}
        />
      </Menu>
      {dialog === "compare" && <CompareDialog first={document} onClose={close} />}
      {dialog === "rename" && (
        <PromptDialog
          title="Rename this document"
          description="Only Carrel’s copy is renamed. Earlier citations keep the old name."
          label="Name"
          action="Rename"
          initial={document.file}
          save={(name) =>
            changeLibrary(commands.renameDocument(document, name)).then(refreshReviews)
          }
          onClose={close}
        />
      )}
      {dialog === "report" && <ImportReport document={document} onClose={close} />}
      {dialog === "remove" && <RemoveDialog document={document} onClose={close} />}
    </>
  );
}

/** Compares a watched file with what it held before. */
export function showEarlierChanges(document: Document) {
  const earlier = useLibrary.getState().find(({ id }) => id === document.earlier);
  if (earlier) showComparison({ ...earlier, file: `${earlier.file} (earlier)` }, document);
}
