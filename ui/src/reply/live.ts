import type { Citation, Message, Update } from "../ipc/bindings";
import type { Progress } from "../ipc/job";

/** A reply that is being written. */
export interface LiveReply {
  job: number;
  /** The messages above it. The stored chat can't say: it gains this turn at some point. */
  history: Message[];
  /** `null` for a retry, whose question is in `history`. */
  question: string | null;
  progress: Progress | null;
  notices: string[];
  passages: Citation[];
  /** Of a summary that is still to be put together. */
  sections: { title: string; text: string }[];
  thinking: string;
  text: string;
  stopping: boolean;
}

export const newReply = (job: number, history: Message[], question: string | null): LiveReply => ({
  job,
  history,
  question,
  progress: null,
  notices: [],
  passages: [],
  sections: [],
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
    case "passages":
      return { ...reply, passages: update.passages };
    case "section":
      return { ...reply, sections: [...reply.sections, update] };
    // A sentence's words have already come as text, and a cell belongs to a review table.
    case "sentence":
    case "cell":
      return reply;
  }
}
