import {
  ClipboardList,
  Download,
  Ellipsis,
  FilePlus,
  FileSpreadsheet,
  FileText,
  FolderSync,
  Pencil,
  Plus,
  Save,
  SlidersHorizontal,
} from "lucide-react";
import { useState, type ReactNode } from "react";
import { showPanel } from "../app/panels";
import { attempt } from "../controls/alerts";
import { Button, IconButton } from "../controls/Button";
import { Choice } from "../controls/Choice";
import { Confirm } from "../controls/Dialog";
import { Menu, type MenuItem } from "../controls/Menu";
import { PromptDialog } from "../controls/PromptDialog";
import { showToast } from "../controls/toasts";
import { useCollections } from "../documents/library";
import { commands, type Review, type TableFormat } from "../ipc/bindings";
import { ColumnDialog } from "./ColumnDialog";
import { change, extend } from "./reviews";

/** `leading` starts it: the sidebar's button, in a narrow window. */
export function ReviewHeader({ review, leading }: { review: Review; leading: ReactNode }) {
  const { id, title, columns } = review;
  const [dialog, setDialog] = useState<"column" | "rename" | "follow" | "save" | null>(null);
  const close = () => setDialog(null);
  const save = (format: TableFormat) => () => attempt(commands.exportReview(id, format));
  const formats: MenuItem[] = [
    { label: "Excel workbook, with quotes…", icon: FileSpreadsheet, onSelect: save("xlsx") },
    { label: "CSV…", icon: FileText, onSelect: save("csv") },
  ];
  const more: MenuItem[] = [
    { label: "Add documents…", icon: FilePlus, onSelect: () => attempt(commands.pickFiles(false)) },
    { label: "Follow a collection…", icon: FolderSync, onSelect: () => setDialog("follow") },
    { label: "Rename…", icon: Pencil, onSelect: () => setDialog("rename") },
    { label: "Save as a checklist…", icon: Save, onSelect: () => setDialog("save") },
    { label: "Checklists…", icon: ClipboardList, onSelect: () => showPanel("checklists") },
    {
      label: "Instructions and model…",
      icon: SlidersHorizontal,
      onSelect: () => showPanel("setup"),
    },
  ];
  const saveChecklist = async (name: string) => {
    const saved = await commands.saveChecklist(name, columns);
    showToast({ text: `Saved the checklist “${saved.name}”.` });
  };
  return (
    <header className="chat-header">
      {leading}
      <h1 className="truncate" dir="auto" title={title}>
        {title}
      </h1>
      <Button
        look="quiet"
        icon={Plus}
        aria-label="Add a column"
        onClick={() => setDialog("column")}
      >
        <span className="review-label">Add a column</span>
      </Button>
      <Menu items={formats}>
        <Button look="quiet" icon={Download} aria-label="Export">
          <span className="review-label">Export</span>
        </Button>
      </Menu>
      <Menu items={more}>
        <IconButton icon={Ellipsis} label="Options for the table" />
      </Menu>
      {dialog === "column" && (
        <ColumnDialog
          save={(column) => extend(id, commands.addColumns(id, [column]))}
          onClose={close}
        />
      )}
      {dialog === "rename" && (
        <PromptDialog
          title="Rename the table"
          description="It is listed under this name."
          label="Name"
          action="Rename"
          initial={title}
          save={(name) => change(commands.renameReview(id, name))}
          onClose={close}
        />
      )}
      {dialog === "save" && (
        <PromptDialog
          title="Save as a checklist"
          description="It keeps the columns, and none of the answers."
          label="Name"
          action="Save"
          save={saveChecklist}
          onClose={close}
        />
      )}
      {dialog === "follow" && <Follow review={review} onClose={close} />}
    </header>
  );
}

function Follow({ review, onClose }: { review: Review; onClose: () => void }) {
  const collections = useCollections();
  const [chosen, setChosen] = useState(review.collection ?? "");
  return (
    <Confirm
      title="Follow a collection"
      description="Each of its documents gets a row, now and as it joins. A row stays when its document leaves."
      action="Save"
      look="primary"
      onConfirm={() =>
        attempt(extend(review.id, commands.followCollection(review.id, chosen || null)))
      }
      onClose={onClose}
    >
      <Choice
        label="Collection"
        value={chosen}
        among={["", ...collections.map(({ id }) => id)]}
        inWords={(one) => collections.find(({ id }) => id === one)?.name ?? "None"}
        onChange={setChosen}
      />
    </Confirm>
  );
}
