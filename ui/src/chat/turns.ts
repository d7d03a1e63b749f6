import { attempt } from "../controls/alerts";
import { commands, SENTENCES, type Message, type SummaryPlan } from "../ipc/bindings";
import { toError } from "../ipc/error";
import { newJob, type Job } from "../ipc/job";
import { applyUpdate, newReply, type LiveReply } from "../reply/live";
import { layOpen, readChat, refreshChats, storedChat } from "./chats";
import { changeDesk, getDesk, isReady } from "./desks";

type Command = (chat: string, job: Job) => Promise<Message>;

export const USUAL_SUMMARY: SummaryPlan = { length: "standard", focus: "", kind: null };

/** Sends the desk's draft. If core doesn't take it, it goes back into the composer. */
export async function ask(key: number) {
  const desk = getDesk(key);
  const question = desk?.draft.trim();
  if (!question || desk?.reply) return;
  changeDesk(key, () => ({ draft: "" }));
  const taken = await takeTurn(key, question, (chat, job) => commands.ask(chat, question, job));
  if (!taken) changeDesk(key, ({ draft }) => ({ draft: `${question}\n\n${draft}`.trim() }));
}

/** Asks a question that was offered, and leaves the desk's draft as it is. */
export const askOffered = (key: number, question: string) =>
  takeTurn(key, question, (chat, job) => commands.ask(chat, question, job));

export async function summarize(key: number, plan: SummaryPlan) {
  const request = await commands.summaryRequest(plan);
  return takeTurn(key, request, (chat, job) => commands.summarize(chat, plan, job));
}

/** With no model, its events are the documents' own words. */
export async function makeTimeline(key: number) {
  const desk = getDesk(key);
  if (!desk) return;
  const command: Command = (chat, job) => commands.timeline(chat, !isReady(desk), job);
  await takeTurn(key, SENTENCES.timeline_request, command);
}

/** Has the desk's text checked. If core doesn't take it, the desk keeps it. */
export async function checkDraft(key: number) {
  const draft = getDesk(key)?.toCheck;
  if (!draft?.trim()) return;
  changeDesk(key, () => ({ toCheck: "" }));
  const check: Command = (chat, job) => commands.checkDraft(chat, draft, job);
  const taken = await takeTurn(key, SENTENCES.draft_request, check, { isDraft: true });
  if (!taken) changeDesk(key, ({ toCheck }) => ({ toCheck: `${draft}\n\n${toCheck}`.trim() }));
}

/** Goes on with the summaries that were being written when the app ended. */
export async function resumeSummaries() {
  const keys = await Promise.all((await commands.abandonedSummaries()).map(layOpen));
  const lastOf = (key: number) => getDesk(key)?.chat?.messages.at(-1)?.id ?? 0;
  await Promise.all(keys.map((key) => retry(key, lastOf(key))));
}

/** Writes another version of `reply`: to the same question, or to an edited one. */
export const retry = (key: number, reply: number, edited: string | null = null) =>
  takeTurn(key, edited, (chat, job) => commands.retry(chat, reply, edited, job), {
    replaced: reply,
  });

/** Writes on at the end of `reply`, which is its chat's last. */
export const goOn = (key: number, reply: number) =>
  takeTurn(key, null, commands.goOn, { replaced: reply });

export async function stop(key: number) {
  const job = getDesk(key)?.reply?.job;
  if (job === undefined) return;
  changeReply(key, job, (reply) => ({ ...reply, stopping: true }));
  await commands.stop(job);
}

/** Updates travel apart from the result, so a late one may find its reply gone. */
function changeReply(key: number, job: number, change: (reply: LiveReply) => LiveReply) {
  changeDesk(key, ({ reply }) => (reply?.job === job ? { reply: change(reply) } : {}));
}

function follow(key: number): Job {
  let started = false;
  const job = newJob((update) => {
    changeReply(key, job.id, (reply) => applyUpdate(reply, update));
    if (started) return;
    started = true;
    // Core has now titled the chat, and knows the job: a Stop before this had nothing to stop.
    attempt(refreshChats());
    if (getDesk(key)?.reply?.stopping) attempt(stop(key));
  });
  return job;
}

/** Tells whether core stored the turn. */
async function takeTurn(
  key: number,
  question: string | null,
  command: Command,
  { replaced, isDraft }: { replaced?: number; isDraft?: boolean } = {},
): Promise<boolean> {
  const desk = getDesk(key);
  if (!desk || desk.reply) return false;
  const messages = desk.chat?.messages ?? [];
  const at = messages.findIndex(({ id }) => id === replaced);
  const job = follow(key);
  const reply = newReply(
    job.id,
    at < 0 ? messages : messages.slice(0, question === null ? at : at - 1),
    question,
    isDraft ?? messages[at]?.is_draft,
  );
  changeDesk(key, () => ({ reply, notices: [], error: null }));

  let written: Message;
  try {
    written = await command((await storedChat(key)).id, job);
  } catch (thrown) {
    const { code, message } = toError(thrown);
    changeDesk(key, () => ({ reply: null, error: code === "stopped" ? null : message }));
    return false;
  }

  try {
    const stored = await readChat(key);
    // They differ only if the reply could not be saved, which `written` then says.
    const chat = stored && {
      ...stored,
      messages: stored.messages.map((message) => (message.id === written.id ? written : message)),
    };
    changeDesk(key, ({ reply }) => ({ chat, reply: null, notices: reply?.notices ?? [] }));
    await refreshChats();
  } catch (thrown) {
    changeDesk(key, () => ({ reply: null, error: toError(thrown).message }));
  }
  return true;
}
