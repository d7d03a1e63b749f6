import { exportOpenChat, newChat } from "../chat/chats";
import { currentDesk, isReady, useDesks } from "../chat/desks";
import { beginTemporaryChat } from "../chat/temporary";
import { stop, summarize } from "../chat/turns";
import { openDraft } from "../check/draft";
import { attempt } from "../controls/alerts";
import { showToast, undo } from "../controls/toasts";
import { commands } from "../ipc/bindings";
import { onMenu } from "../ipc/events";
import { showChooser } from "../models/models";
import { stopFilling, useReviews } from "../review/reviews";
import { changeLayout, usePreferences, zoomBy } from "../settings/preferences";
import { backUp, checkVault, lock } from "../vault/guarding";
import { closeViewer } from "../viewer/place";
import menus from "./menus.json";
import { showPanel } from "./panels";
import { keysOf } from "./shortcuts";

export interface Action {
  id: string;
  label: string;
  keys?: string;
}

/** The native menus are made from the same file. */
export const ACTIONS = menus.flatMap(({ groups }): Action[] => groups.flat());

const ANYWHERE: Record<string, () => unknown> = {
  larger: () => zoomBy(1),
  smaller: () => zoomBy(-1),
  actual: () => changeLayout({ zoom_percent: 100 }),
};

const AT_THE_DESK: Record<string, () => unknown> = {
  new: () => {
    newChat();
    closeViewer();
  },
  temporary: beginTemporaryChat,
  table: () => showPanel("table"),
  checklists: () => showPanel("checklists"),
  add: () => commands.pickFiles(false),
  add_folder: () => commands.pickFiles(true),
  models: () => showChooser(true),
  settings: () => showPanel("settings"),
  backup: backUp,
  check: checkVault,
  connections: () => showPanel("connections"),
  lock,
  summarize: () => {
    const desk = currentDesk(useDesks.getState());
    return desk && isReady(desk) && summarize(desk.key, { length: "standard", focus: "" });
  },
  check_draft: openDraft,
  stop: () => stop(useDesks.getState().current),
  setup: () => showPanel("setup"),
  undelete: () => undo(),
  export_markdown: () => exportOpenChat("markdown"),
  export_html: () => exportOpenChat("html"),
  export_json: () => exportOpenChat("json"),
  palette: () => showPanel("palette"),
  search: () => {
    const field = document.querySelector<HTMLElement>(".sidebar .search input");
    if (field) field.focus();
    else showPanel("drawer");
  },
  sidebar: () => changeLayout({ sidebar_hidden: !usePreferences.getState().layout.sidebar_hidden }),
  meters: () => showPanel("meters"),
};

const forChatsOnly = () => showToast({ text: "That is for a chat. Open one first." });

const exportTable = (table: string) => commands.exportReview(table, "xlsx");

/** A table hides the chat, which must not be acted on unseen. */
const AT_A_TABLE: Record<string, (table: string) => unknown> = {
  summarize: forChatsOnly,
  check_draft: forChatsOnly,
  stop: stopFilling,
  export_markdown: exportTable,
  export_html: exportTable,
  export_json: exportTable,
};

export const isKnown = (id: string) => id in ANYWHERE || id in AT_THE_DESK;

/** An open dialog holds back all but Lock. */
export function act(id: string) {
  const atTheDesk =
    document.querySelector(".workspace") && (id === "lock" || !document.querySelector(".dialog"));
  const [table, atATable] = [useReviews.getState().open, AT_A_TABLE[id]];
  const here = table && atATable ? () => atATable(table.id) : AT_THE_DESK[id];
  attempt(Promise.resolve((ANYWHERE[id] ?? (atTheDesk ? here : undefined))?.()));
}

const PRESENCE_MS = 1000;

/** Follows the menus, the shortcuts and the user's presence, until the returned function is called. */
export function watchUser(): () => void {
  const watching = new AbortController();
  const { signal } = watching;
  const onKeyDown = (event: KeyboardEvent) => {
    const action = ACTIONS.find(({ keys }) => keys === keysOf(event));
    if (!action) return;
    event.preventDefault();
    if (!event.repeat) act(action.id);
  };
  let notedAt = -Infinity;
  const onActivity = ({ timeStamp }: Event) => {
    if (timeStamp - notedAt < PRESENCE_MS) return;
    notedAt = timeStamp;
    attempt(commands.notePresence());
  };
  addEventListener("keydown", onKeyDown, { signal });
  for (const kind of ["keydown", "click", "pointermove", "wheel"])
    addEventListener(kind, onActivity, { signal, capture: true, passive: true });
  signal.addEventListener("abort", onMenu(act));
  return () => watching.abort();
}
