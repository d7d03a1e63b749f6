import { beforeEach, expect, test, vi } from "vitest";
import { closePanel, showPanel, usePanel } from "../app/panels";
import { changeDesk, getDesk, mustWait, newDesk, showDesk, useDesks } from "../chat/desks";
import { useDraftFiles } from "../check/draft";
import { commands, type Chat, type Document, type Import, type ImportQueue } from "../ipc/bindings";
import { receiveOffers, refreshQueue } from "./arrivals";
import { shareDone } from "./queue";

vi.mock("../ipc/bindings");
vi.stubGlobal("window", { __TAURI_INTERNALS__: { transformCallback: () => Math.random() } });
const core = vi.mocked(commands);

const chat = (documents: string[] = []): Chat => ({
  id: "chat",
  title: "",
  thinking: false,
  draft: "",
  setup: { instructions: "", model: null, server: null },
  collection: null,
  documents: documents.map((id) => ({ id }) as Document),
  messages: [],
});
const file = (id: number, more: Partial<Import> = {}): Import => ({
  id,
  file: `${id}.pdf`,
  chat: "chat",
  collection: null,
  review: null,
  state: "waiting",
  error: null,
  progress: null,
  ...more,
});
let version = 0;
const queue = (files: Import[]): ImportQueue => ({
  files,
  pending: files.length,
  held: 0,
  done: 0,
  library_version: ++version,
});

let key: number;

beforeEach(() => {
  vi.resetAllMocks();
  for (const list of [core.listChats, core.listDocuments, core.listCollections])
    list.mockResolvedValue([]);
  core.offersOrigin.mockResolvedValue("window");
  core.createChat.mockResolvedValue(chat());
  core.getChat.mockResolvedValue(chat());
  core.listImports.mockResolvedValue(queue([file(1), file(2, { chat: null })]));
  closePanel();
  showDesk(newDesk(null));
  key = useDesks.getState().current;
});

test("two drops at once make one chat, which shows only the files bound for it", async () => {
  await Promise.all([receiveOffers(), receiveOffers()]);
  expect(core.createChat).toHaveBeenCalledOnce();
  expect(core.queueOffers.mock.calls).toEqual([
    ["chat", null, null],
    ["chat", null, null],
  ]);
  expect(getDesk(key)?.arrivals).toEqual([file(1)]);

  core.listImports.mockResolvedValue(queue([]));
  core.getChat.mockResolvedValue(chat(["1"]));
  await refreshQueue();
  expect(getDesk(key)).toMatchObject({ arrivals: [], chat: chat(["1"]) });
});

test("a burst of changes reads the queue twice", async () => {
  await Promise.all(Array.from({ length: 20 }, refreshQueue));
  expect(core.listImports).toHaveBeenCalledTimes(2);
});

test("a question waits for a chat's first document, and for no later one", () => {
  const waits = (documents: string[], arrivals: Import[]) =>
    mustWait({ ...newDesk(chat(documents)), arrivals });
  expect(waits([], [file(1)])).toBe(true);
  expect(waits([], [file(1, { state: "locked" })])).toBe(false);
  expect(waits(["1"], [file(2), file(3)])).toBe(false);
});

test("overall progress counts the pages of the file being read", () => {
  const progress = { kind: "progress", label: "", fraction: 0.5, seconds_left: null } as const;
  expect(shareDone({ ...queue([file(1, { progress }), file(2)]), done: 2 })).toBe(0.625);
});

test("while a draft is asked for, dropped files add to its text and are not queued", async () => {
  showPanel("draft");
  changeDesk(key, () => ({ toCheck: "Typed.\n" }));
  core.readOffers.mockRejectedValueOnce({ code: "failed", message: "This file holds no text." });
  await receiveOffers();
  expect(useDraftFiles.getState()).toEqual({ reading: null, error: "This file holds no text." });

  core.readOffers.mockResolvedValue("Dropped.");
  await receiveOffers();
  expect(getDesk(key)?.toCheck).toBe("Typed.\n\nDropped.");
  expect(useDraftFiles.getState().error).toBeNull();
  expect(core.queueOffers).not.toHaveBeenCalled();
});

test("a file that is opened from outside is never taken for the draft", async () => {
  showPanel("draft");
  core.offersOrigin.mockResolvedValue("desktop");
  await receiveOffers();
  expect(core.queueOffers).toHaveBeenCalledOnce();
  expect(core.readOffers).not.toHaveBeenCalled();
  expect(usePanel.getState().panel).toBeNull();
});
