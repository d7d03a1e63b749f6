import { beforeEach, expect, test, vi } from "vitest";
import { commands, type Chat, type Document, type Message } from "../ipc/bindings";
import type { Job } from "../ipc/job";
import { newChat } from "./chats";
import { changeDesk, currentDesk, getDesk, newDesk, showDesk, useDesks } from "./desks";
import { ask, checkDraft, retry, stop } from "./turns";

vi.mock("../ipc/bindings");
vi.stubGlobal("window", { __TAURI_INTERNALS__: { transformCallback: () => Math.random() } });
const core = vi.mocked(commands);

const document = (id: string) => ({ id }) as Document;
const answer = { id: 2, role: "assistant", text: "Ninety days." } as Message;
const chat = (documents: string[] = [], messages: Message[] = []): Chat => ({
  id: "chat",
  title: "",
  thinking: false,
  draft: "",
  setup: { instructions: "", model: null, server: null },
  collection: null,
  documents: documents.map(document),
  messages,
});

let key: number;

beforeEach(() => {
  vi.resetAllMocks();
  core.listChats.mockResolvedValue([]);
  core.createChat.mockResolvedValue(chat());
  core.getChat.mockResolvedValue(chat([], [answer]));
  showDesk({ ...newDesk(null), draft: "How long?" });
  key = useDesks.getState().current;
});

/** Asks, and leaves the reply running until `finish` is called. */
async function startReply() {
  let asking: Promise<void>;
  return new Promise<{ job: Job; finish: () => Promise<void> }>((started) => {
    core.ask.mockImplementation(
      (_chat, _question, job) =>
        new Promise((resolve) => {
          const finish = () => {
            resolve(answer);
            return asking;
          };
          started({ job, finish });
        }),
    );
    asking = ask(key);
  });
}

test("a question that core refuses goes back into the composer, with the reason", async () => {
  core.ask.mockRejectedValue({ code: "failed", message: "No model is installed." });
  await ask(key);
  expect(getDesk(key)).toMatchObject({
    draft: "How long?",
    reply: null,
    error: "No model is installed.",
  });
});

test("a reply goes on in its own chat while the user looks at another", async () => {
  const { job, finish } = await startReply();
  newChat();
  job.onmessage({ kind: "text", text: "Ninety" });
  expect(getDesk(key)?.reply?.text).toBe("Ninety");
  await finish();
  expect(getDesk(key)?.chat?.messages).toEqual([answer]);
  expect(currentDesk(useDesks.getState())).toMatchObject({ chat: null, reply: null });
});

test("an update that comes after the result is dropped", async () => {
  const { job, finish } = await startReply();
  await finish();
  job.onmessage({ kind: "text", text: " days." });
  expect(getDesk(key)?.reply).toBeNull();
});

test("a Stop from before core knew the job is sent again", async () => {
  const { job, finish } = await startReply();
  await stop(key);
  job.onmessage({ kind: "text", text: "Ninety" });
  expect(core.stop.mock.calls).toEqual([[job.id], [job.id]]);
  await finish();
});

test("Think, switched on before the chat is stored, holds for its first question", async () => {
  changeDesk(key, () => ({ thinking: true }));
  const { finish } = await startReply();
  expect(core.setChatThinking).toHaveBeenCalledWith("chat", true);
  await finish();
});

test("a draft leaves the desk when core takes it, and stays if core refuses it", async () => {
  changeDesk(key, () => ({ toCheck: "The rent is $5." }));
  core.checkDraft.mockRejectedValueOnce({ code: "failed", message: "Add a document first." });
  await checkDraft(key);
  expect(getDesk(key)).toMatchObject({
    toCheck: "The rent is $5.",
    error: "Add a document first.",
  });

  core.checkDraft.mockResolvedValue(answer);
  await checkDraft(key);
  expect(core.checkDraft).toHaveBeenLastCalledWith("chat", "The rent is $5.", expect.anything());
  expect(getDesk(key)).toMatchObject({ toCheck: "", draft: "How long?", error: null });
});

test("a draft that is checked again shows as a draft meanwhile", async () => {
  const messages = [{ id: 1 } as Message, { ...answer, is_draft: true }];
  changeDesk(key, () => ({ chat: chat(["1"], messages) }));
  core.retry.mockResolvedValue(answer);
  const checking = retry(key, answer.id);
  expect(getDesk(key)?.reply).toMatchObject({ isDraft: true, question: null });
  await checking;
});
