import { expect, test } from "vitest";
import type { Mark, Update, WordedUpdate } from "../ipc/bindings";
import { applyUpdate, newReply } from "./live";

const after = (...updates: WordedUpdate[]) => updates.reduce(applyUpdate, newReply(1, [], "Why?"));
const sentence = (text: string, isClaim = true): WordedUpdate => ({
  kind: "sentence",
  text,
  citations: [],
  verdict: null,
  doubts: [],
  mark: isClaim ? ({ offset: text.trimEnd().length } as Mark) : null,
});

test("text that turns out to be thinking leaves the answer", () => {
  expect(
    after(
      { kind: "text", text: "Hmm" },
      { kind: "text_was_thinking" },
      { kind: "text", text: "Because." },
    ),
  ).toMatchObject({ thinking: "Hmm", text: "Because." });
});

test("a finished sentence is not shown twice", () => {
  const text = "Because. ";
  expect(after({ kind: "text", text }, sentence(text)).text).toBe(text);
});

test("each mark follows its own sentence, and goes with text that is withdrawn", () => {
  const updates: WordedUpdate[] = [
    { kind: "text", text: "Law: Law. Rent [Page 2]. Law. More" },
    ...[sentence("Law: ", false), sentence("Law. "), sentence("Rent. "), sentence("Law. ")],
  ];
  expect(after(...updates).marks.map(({ mark }) => mark.offset)).toEqual([9, 29]);
  expect(after(...updates, { kind: "text_was_thinking" })).toMatchObject({ marks: [], checked: 0 });
});

test("the first word ends the progress, and a notice stays", () => {
  const reply = after(
    { kind: "notice", text: "Memory is short." },
    { kind: "progress", label: "Reading", fraction: 0.5, seconds_left: 9 },
    { kind: "text", text: "Because" },
  );
  expect(reply).toMatchObject({ progress: null, notices: ["Memory is short."] });
});

test("an answer that is taken back gives way to the next", () => {
  const reply = after(
    { kind: "text", text: "Sixty days." },
    { kind: "taken_back" },
    { kind: "text", text: "Ninety days." },
  );
  expect(reply).toMatchObject({ text: "Ninety days.", thinking: "" });
});

test("a draft's progress goes on beside its text", () => {
  const progress: Update = { kind: "progress", label: "", fraction: 0.5, seconds_left: null };
  const updates: Update[] = [progress, { kind: "text", text: "One." }];
  const reply = updates.reduce(applyUpdate, newReply(1, [], null, true));
  expect(reply).toMatchObject({ progress, text: "One." });
});
