import { expect, test } from "vitest";
import type { Update } from "../ipc/bindings";
import { applyUpdate, newReply } from "./live";

const after = (...updates: Update[]) => updates.reduce(applyUpdate, newReply(1, [], "Why?"));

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
  expect(
    after(
      { kind: "text", text },
      { kind: "sentence", text, citations: [], supported: false, doubts: [] },
    ).text,
  ).toBe(text);
});

test("the first word ends the progress, and a notice stays", () => {
  const reply = after(
    { kind: "notice", text: "Memory is short." },
    { kind: "progress", label: "Reading", fraction: 0.5, seconds_left: 9 },
    { kind: "text", text: "Because" },
  );
  expect(reply).toMatchObject({ progress: null, notices: ["Memory is short."] });
});
