import { expect, test } from "vitest";
import { isSend } from "./keys";

const enter = { key: "Enter", keyCode: 13, shiftKey: false, isComposing: false };

test("Enter sends, and Shift-Enter doesn't", () => {
  expect(isSend(enter)).toBe(true);
  expect(isSend({ ...enter, shiftKey: true })).toBe(false);
});

test("the Enter that confirms an input method's word doesn't send", () => {
  expect(isSend({ ...enter, isComposing: true })).toBe(false);
  expect(isSend({ ...enter, keyCode: 229 })).toBe(false);
});
