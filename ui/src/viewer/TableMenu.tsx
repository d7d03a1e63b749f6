import { Copy, Download, Table2 } from "lucide-react";
import { attempt } from "../controls/alerts";
import { Button, IconButton } from "../controls/Button";
import { Menu, type MenuItem } from "../controls/Menu";
import { showToast } from "../controls/toasts";
import { commands, type Document, type TableFormat } from "../ipc/bindings";

interface Props {
  document: Document;
  page: number;
  /** Which of the page's tables it is. */
  index: number;
  /** For a page's margin, which has no room for words. */
  small?: boolean;
}

const LABEL = "Copy or save this table";

export function TableMenu({ document, page, index, small }: Props) {
  const copy = async () => {
    // WebKit lets only a click write to the clipboard, so the text is promised at once.
    const text = commands.tableText(document.id, page, index);
    const blob = text.then((cells) => new Blob([cells], { type: "text/plain" }));
    await Promise.all([
      text,
      navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]),
    ]);
    showToast({ text: "The table is copied. Paste it into a spreadsheet." });
  };
  const save = (format: TableFormat) => () =>
    attempt(commands.saveTable(document, page, index, format));
  const items: MenuItem[] = [
    { label: "Copy the table", icon: Copy, onSelect: () => attempt(copy()) },
    { label: "Save for Excel…", icon: Download, onSelect: save("xlsx") },
    { label: "Save as CSV…", icon: Download, onSelect: save("csv") },
  ];
  return (
    <Menu items={items}>
      {small ? (
        <IconButton className="page-pin" icon={Table2} label={LABEL} />
      ) : (
        <Button look="quiet" className="table-menu" icon={Table2} aria-label={LABEL}>
          Copy or save
        </Button>
      )}
    </Menu>
  );
}
