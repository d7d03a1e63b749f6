import { expect, test } from "vitest";
import { Machine } from "./harness/machine";
import { LEASE, pdf } from "./harness/pdf";
import { Window } from "./harness/window";

test("a truncated PDF and a wrong passphrase name their causes, and there is a way on from each", async () => {
  const machine = new Machine();
  const whole = await pdf(LEASE);
  const files = [
    machine.save("half.pdf", whole.slice(0, whole.length / 2)),
    machine.save("whole.pdf", whole),
  ];
  let window = await Window.open(machine, files);
  const code = await window.setUp();
  expect(await window.text("[role='alert']")).toMatch(/half\.pdf.*(cut|truncated|incomplete)/i);
  expect(await window.text(".chip[data-state='ready']")).toBe("whole.pdf");
  await window.close();

  window = await Window.open(machine);
  await window.unlock("not the passphrase");
  expect(await window.text("[role='alert']")).toMatch(/passphrase/i);
  expect(await window.texts("textarea")).toEqual([]);

  await window.press("Use the recovery code");
  await window.fill("Recovery code", code);
  await window.press("Unlock");
  expect(await window.text("[role='dialog']")).toContain("Choose a passphrase");
  await window.press("Cancel");
  expect(await window.text(".chip[data-state='ready']")).toBe("whole.pdf");
});
