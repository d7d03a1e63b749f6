import { expect, test, vi } from "vitest";
import { ACTIONS, isKnown } from "./actions";
import { keysOf } from "./shortcuts";

test("each menu item does something, and no two share their keys", () => {
  expect(ACTIONS.filter(({ id }) => !isKnown(id))).toEqual([]);
  const keys = ACTIONS.flatMap((action) => action.keys ?? []);
  expect(new Set(keys).size).toBe(keys.length);
});

test("keys are told apart by Shift only for letters, and AltGr makes no shortcut", () => {
  vi.stubGlobal("navigator", { userAgent: "Linux" });
  const pressed = (key: string, more = {}) =>
    keysOf({ key, ctrlKey: true, metaKey: false, shiftKey: false, altKey: false, ...more });
  expect(pressed("n")).toBe("CmdOrCtrl+N");
  expect(pressed("N", { shiftKey: true })).toBe("CmdOrCtrl+Shift+N");
  expect(pressed("+", { shiftKey: true })).toBe("CmdOrCtrl+=");
  expect(pressed("e", { altKey: true })).toBeNull();
});
