import { create } from "zustand";

export type Panel =
  | "about"
  | "checklists"
  | "collection"
  | "compare"
  | "connections"
  | "doctor"
  | "draft"
  | "drawer"
  | "help"
  | "meters"
  | "palette"
  | "settings"
  | "setup"
  | "table";

/** What lies over the panes. A button, a menu, a shortcut and the palette can each open one. */
export const usePanel = create<{ panel: Panel | null }>(() => ({ panel: null }));

export const showPanel = (panel: Panel) => usePanel.setState({ panel });
export const closePanel = () => usePanel.setState({ panel: null });
