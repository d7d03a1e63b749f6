import type { Citation, Mark, Message, WordedUpdate } from "../ipc/bindings";
import type { Progress } from "../ipc/job";

/** A mark, with its offset in the whole text, and the citations that it counts in. */
export interface LiveMark {
  mark: Mark;
  citations: Citation[];
}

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
  /** How much of `text` is finished sentences, whose claims have their `marks`. */
  checked: number;
  marks: LiveMark[];
  stopping: boolean;
}

const UNWRITTEN = { text: "", checked: 0, marks: [] };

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
  ...UNWRITTEN,
  stopping: false,
});

export function applyUpdate(reply: LiveReply, update: WordedUpdate): LiveReply {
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
      return { ...reply, ...UNWRITTEN };
    case "text_was_thinking":
      return { ...reply, thinking: reply.thinking + reply.text, ...UNWRITTEN };
    case "passages":
      return { ...reply, passages: update.passages };
    case "section":
      return { ...reply, sections: [...reply.sections, update] };
    case "sentence": {
      const { text, mark, citations } = update;
      // Its words have already come as text. If a page marker was among them, its mark must wait.
      const start = reply.text.indexOf(text.trimEnd(), reply.checked);
      if (start < 0) return reply;
      const marks = mark
        ? [...reply.marks, { mark: { ...mark, offset: start + mark.offset }, citations }]
        : reply.marks;
      return { ...reply, checked: start + text.trimEnd().length, marks };
    }
    // It belongs to a review table.
    case "cell":
      return reply;
  }
}
