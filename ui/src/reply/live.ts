import type { Progress } from "../ipc/job";
import type { Message, Update } from "../ipc/types";

/** A reply that is being written. */
export interface LiveReply {
  job: string;
  /** The messages above it. The stored chat can't say: it gains this turn at some point. */
  history: Message[];
  /** `null` for a retry, whose question is in `history`. */
  question: string | null;
  progress: Progress | null;
  notices: string[];
  thinking: string;
  text: string;
  stopping: boolean;
}

export const newReply = (job: string, history: Message[], question: string | null): LiveReply => ({
  job,
  history,
  question,
  progress: null,
  notices: [],
  thinking: "",
  text: "",
  stopping: false,
});

export function applyUpdate(reply: LiveReply, update: Update): LiveReply {
  switch (update.kind) {
    case "progress":
      return { ...reply, progress: update };
    case "notice":
      return { ...reply, notices: [...reply.notices, update.text] };
    case "thinking":
      return { ...reply, progress: null, thinking: reply.thinking + update.text };
    case "text":
      return { ...reply, progress: null, text: reply.text + update.text };
    case "text_was_thinking":
      return { ...reply, thinking: reply.thinking + reply.text, text: "" };
    case "sentence":
      // Its words have already come as text.
      return reply;
  }
}
