import type { Citation, Message, Update } from "../ipc/bindings";
import type { Progress } from "../ipc/job";

/** A reply that is being written. */
export interface LiveReply {
  job: number;
  /** The messages above it. The stored chat can't say: it gains this turn at some point. */
  history: Message[];
  /** `null` for a retry, whose question is in `history`. */
  question: string | null;
  /** Whether the text is the user's own, which is only being checked. */
  isDraft: boolean;
  progress: Progress | null;
  notices: string[];
  passages: Citation[];
  /** Of a summary that is still to be put together. */
  sections: { title: string; text: string }[];
  thinking: string;
  text: string;
  stopping: boolean;
}

export const newReply = (
  job: number,
  history: Message[],
  question: string | null,
  isDraft = false,
): LiveReply => ({
  job,
  history,
  question,
  isDraft,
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
    case "text": {
      // A draft's progress counts its sentences, so it goes on beside them.
      const progress = reply.isDraft ? reply.progress : null;
      // The summary that is put together from the sections takes their place.
      return { ...reply, progress, sections: [], text: reply.text + update.text };
    }
    case "taken_back":
      return { ...reply, text: "" };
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
