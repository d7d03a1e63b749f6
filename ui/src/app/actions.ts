import { deleteChat, exportOpenChat, newChat, pinChat } from "../chat/chats";
import { currentDesk, isReady, useDesks, type Desk } from "../chat/desks";
import { beginTemporaryChat } from "../chat/temporary";
import { makeTimeline, retry, stop, summarize, USUAL_SUMMARY } from "../chat/turns";
import { openDraft } from "../check/draft";
import { attempt } from "../controls/alerts";
import { showToast, undo } from "../controls/toasts";
import { commands, type ChatEntry, type MemoSource } from "../ipc/bindings";
import { onMenu } from "../ipc/events";
import { showChooser } from "../models/models";
import { printMemo, saveMemo } from "../notes/memos";
import { keep } from "../notes/notes";
import { stopFilling, useReviews } from "../review/reviews";
import { changeLayout, usePreferences, zoomBy } from "../settings/preferences";
import { backUp, checkVault, lock } from "../vault/guarding";
import { closeViewer } from "../viewer/place";
import menus from "./menus.json";
import { showPanel } from "./panels";
import { isChatHidden, matterOnScreen, showNotes, showScreen, useScreen } from "./screens";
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
  collection: () => showPanel("collection"),
  compare: () => showPanel("compare"),
  library: () => showScreen({ kind: "library" }),
  notes: () => {
    const matter = matterOnScreen();
    if (matter) showNotes(matter);
    else showToast({ text: "Notes belong to a collection or a chat. Open one first." });
  },
  save_word: () => withMemo((source) => saveMemo(source, "docx")),
  print: () => withMemo(printMemo),
  help: () => showPanel("help"),
  doctor: () => showPanel("doctor"),
  about: () => showPanel("about"),
  undelete: () => undo(),
  palette: () => showPanel("palette"),
  search: () => {
    const field = document.querySelector<HTMLElement>(".sidebar .search input");
    if (field) field.focus();
    else showPanel("drawer");
  },
  sidebar: () => changeLayout({ sidebar_hidden: !usePreferences.getState().layout.sidebar_hidden }),
  meters: () => showPanel("meters"),
};

const IN_A_CHAT: Record<string, (desk: Desk) => unknown> = {
  summarize: (desk) => isReady(desk) && summarize(desk.key, USUAL_SUMMARY),
  timeline: ({ key }) => makeTimeline(key),
  check_draft: openDraft,
  stop: ({ key }) => stop(key),
  retry: (desk) => {
    const reply = lastReply(desk);
    return reply && isReady(desk) && retry(desk.key, reply.message);
  },
  keep: (desk) => {
    const reply = lastReply(desk);
    return reply && keep({ kind: "reply", ...reply, claim: null });
  },
  setup: () => showPanel("setup"),
  pin: (desk) => withEntry(desk, ({ id, pinned }) => pinChat(id, !pinned)),
  delete: (desk) => withEntry(desk, deleteChat),
  export_markdown: () => exportOpenChat("markdown"),
  export_html: () => exportOpenChat("html"),
  export_json: () => exportOpenChat("json"),
};

const exportTable = (table: string) => commands.exportReview(table, "xlsx");

const AT_A_TABLE: Record<string, (table: string) => unknown> = {
  stop: stopFilling,
  setup: () => showPanel("setup"),
  export_markdown: exportTable,
  export_html: exportTable,
  export_json: exportTable,
};

function lastReply({ chat }: Desk) {
  const message = chat?.messages.at(-1)?.id;
  return chat && message !== undefined ? { chat: chat.id, message } : null;
}

function withEntry({ chat }: Desk, then: (entry: ChatEntry) => unknown) {
  const entry = useDesks.getState().entries.find(({ id }) => id === chat?.id);
  return entry && then(entry);
}

/** The comparison or the notes on screen, or else the chat's last reply. */
function withMemo(then: (source: MemoSource) => unknown) {
  const [{ screen }, desk] = [useScreen.getState(), currentDesk(useDesks.getState())];
  const [matter, reply] = [matterOnScreen(), desk && !isChatHidden() && lastReply(desk)];
  if (screen?.kind === "comparison")
    return then({ kind: "comparison", old: screen.old, new: screen.new });
  if (screen && matter) return then({ kind: "notes", matter });
  if (reply) return then({ kind: "reply", ...reply });
  showToast({ text: "That is for notes, a reply or a comparison. Open one first." });
}

export const isKnown = (id: string) => [ANYWHERE, AT_THE_DESK, IN_A_CHAT].some((all) => id in all);

/** A chat that something else hides must not be acted on unseen. */
function actAtTheDesk(id: string) {
  const [table, desk] = [useReviews.getState().open, currentDesk(useDesks.getState())];
  const [atATable, inAChat] = [AT_A_TABLE[id], IN_A_CHAT[id]];
  if (table && atATable) return atATable(table.id);
  if (!inAChat) return AT_THE_DESK[id]?.();
  if (desk && !isChatHidden()) return inAChat(desk);
  if (id === "export_markdown") return withMemo((source) => saveMemo(source, "markdown"));
  showToast({ text: "That is for a chat. Open one first." });
}

/** An open dialog holds back all but Lock. */
export function act(id: string) {
  const atTheDesk =
    document.querySelector(".workspace") && (id === "lock" || !document.querySelector(".dialog"));
  attempt(Promise.resolve(ANYWHERE[id] ? ANYWHERE[id]() : atTheDesk && actAtTheDesk(id)));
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
