import { FilePlus, FolderPlus } from "lucide-react";
import type { ReactElement } from "react";
import { attempt } from "../controls/alerts";
import { Menu } from "../controls/Menu";

interface Props {
  pick: (folder: boolean) => Promise<unknown>;
  /** The button that opens it. */
  children: ReactElement;
}

/** A system's picker takes files or folders, not both. */
export function AddMenu({ pick, children }: Props) {
  const items = [
    { label: "Choose files…", icon: FilePlus, onSelect: () => attempt(pick(false)) },
    { label: "Choose a folder…", icon: FolderPlus, onSelect: () => attempt(pick(true)) },
  ];
  return <Menu items={items}>{children}</Menu>;
}
