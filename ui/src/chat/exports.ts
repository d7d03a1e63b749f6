import { Download } from "lucide-react";
import { attempt } from "../controls/alerts";
import type { MenuItem } from "../controls/Menu";
import type { ExportFormat } from "../ipc/bindings";
import { exportChat } from "./chats";

const FORMATS: [ExportFormat, string][] = [
  ["markdown", "Markdown"],
  ["html", "HTML"],
  ["json", "JSON"],
];

export const exportItems = (chat: string): MenuItem[] =>
  FORMATS.map(([format, name]) => ({
    label: `Export as ${name}…`,
    icon: Download,
    onSelect: () => attempt(exportChat(chat, format)),
  }));
