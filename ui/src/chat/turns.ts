import { attempt } from "../controls/alerts";
import * as ipc from "../ipc/commands";
import { toError } from "../ipc/error";
import { newJobId, type Job } from "../ipc/job";
import type { Message, SummaryPlan, Update } from "../ipc/types";
import { applyUpdate, newReply, type LiveReply } from "../reply/live";
import { layOpen, readChat, refreshChats, storedChat } from "./chats";
import { changeDesk, getDesk } from "./desks";

type Command = (chat: string, job: Job) => Promise<Message>;

/** Sends the desk's draft. If core doesn't take it, it goes back into the composer. */
export async function ask(key: number) {
  const desk = getDesk(key);
  const question = desk?.draft.trim();
  if (!question || desk?.reply) return;
  changeDesk(key, () => ({ draft: "" }));
  const taken = await takeTurn(key, question, (chat, job) => ipc.ask(chat, question, job));
  if (!taken) changeDesk(key, ({ draft }) => ({ draft: `${question}\n\n${draft}`.trim() }));
}

const REQUESTS = {
  brief: "Summarize briefly",
  standard: "Summarize",
  sections: "Summarize by section",
};

export function summarize(key: number, plan: SummaryPlan) {
  const request = REQUESTS[plan.length] + (plan.focus && `, with a focus on ${plan.focus}`);
  return takeTurn(key, request, (chat, job) => ipc.summarize(chat, plan, job));
}

/** Goes on with the summaries that were being written when the app ended. */
export async function resumeSummaries() {
  const keys = await Promise.all((await ipc.abandonedSummaries()).map(layOpen));
  await Promise.all(keys.map(retry));
}

export const retry = (key: number) => takeTurn(key, null, ipc.retry);

export async function stop(key: number) {
  const job = getDesk(key)?.reply?.job;
  if (job === undefined) return;
  changeReply(key, job, (reply) => ({ ...reply, stopping: true }));
  await ipc.stop(job);
}

/** Updates travel apart from the result, so a late one may find its reply gone. */
function changeReply(key: number, job: string, change: (reply: LiveReply) => LiveReply) {
  changeDesk(key, ({ reply }) => (reply?.job === job ? { reply: change(reply) } : {}));
}

function follow(key: number, id: string): Job {
  let started = false;
  const onUpdate = (update: Update) => {
    changeReply(key, id, (reply) => applyUpdate(reply, update));
    if (started) return;
    started = true;
    // Core has now titled the chat, and knows the job: a Stop before this had nothing to stop.
    attempt(refreshChats());
    if (getDesk(key)?.reply?.stopping) attempt(stop(key));
  };
  return { id, onUpdate };
}

/** Tells whether core stored the turn. */
async function takeTurn(key: number, question: string | null, command: Command): Promise<boolean> {
  const desk = getDesk(key);
  if (!desk || desk.reply) return false;
  const messages = desk.chat?.messages ?? [];
  const replacesLast = question === null && messages.at(-1)?.role === "assistant";
  const job = follow(key, newJobId());
  const reply = newReply(job.id, replacesLast ? messages.slice(0, -1) : messages, question);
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
