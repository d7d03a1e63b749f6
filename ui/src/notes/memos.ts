import { FileText, FileType, Printer } from "lucide-react";
import { flushSync } from "react-dom";
import { create } from "zustand";
import { attempt } from "../controls/alerts";
import type { MenuItem } from "../controls/Menu";
import { showToast } from "../controls/toasts";
import { commands, type Memo, type MemoFormat, type MemoSource } from "../ipc/bindings";

/** The memo that was printed last. The printer takes it from the page in its own time. */
export const usePrinted = create<{ memo: Memo | null }>(() => ({ memo: null }));

export async function saveMemo(source: MemoSource, format: MemoFormat) {
  if (await commands.saveMemo(source, format))
    showToast({ text: "Saved. That file is not encrypted." });
}

export async function printMemo(source: MemoSource) {
  const memo = await commands.makeMemo(source);
  flushSync(() => usePrinted.setState({ memo }));
  await commands.print();
}

export const memoItems = (source: MemoSource): MenuItem[] => [
  { label: "Save as Word…", icon: FileType, onSelect: () => attempt(saveMemo(source, "docx")) },
  {
    label: "Save as Markdown…",
    icon: FileText,
    onSelect: () => attempt(saveMemo(source, "markdown")),
  },
  { label: "Print…", icon: Printer, onSelect: () => attempt(printMemo(source)) },
];
