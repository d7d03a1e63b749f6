import { expect, test } from "vitest";
import { Machine } from "./harness/machine";
import { LEASE, pdf } from "./harness/pdf";
import { Window } from "./harness/window";

test("a truncated PDF names its cause, and the next file is added", async () => {
  const machine = new Machine();
  const whole = await pdf(LEASE);
  const files = [
    machine.save("half.pdf", whole.slice(0, whole.length / 2)),
    machine.save("whole.pdf", whole),
  ];
  const window = await Window.open(machine, files);
  await window.setUp();
  expect(await window.text("[role='alert']")).toMatch(/half\.pdf.*(cut|truncated|incomplete)/i);
  expect(await window.text(".chip[data-state='ready']")).toBe("whole.pdf");
});

test("a wrong passphrase names its cause, and the recovery code still opens the vault", async () => {
  const machine = new Machine();
  let window = await Window.open(machine);
  const code = await window.setUp();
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
  expect(await window.text(".drop-target h1")).toBe("Drop a document here");
});
