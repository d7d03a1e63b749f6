import { dirname } from "node:path";
import { expect, test } from "vitest";
import { Machine } from "./harness/machine";
import { LEASE, pdf, QUESTION } from "./harness/pdf";
import { Window } from "./harness/window";

const CHIPS = ".chip-body";

test("a folder's documents become a collection that a chat is about, after a restart too", async () => {
  const machine = new Machine();
  const lease = await pdf(LEASE);
  const folder = dirname(machine.save("lease.pdf", lease));
  for (const n of [1, 2, 3, 4, 5]) machine.save(`note-${n}.txt`, `Note number ${n}.`);
  machine.save("half.pdf", lease.slice(0, lease.length / 2));
  machine.save(".hidden.txt", "Not for reading.");
  machine.save("tool.exe", "Not a document.");

  let window = await Window.open(machine, [folder]);
  await window.setUp();
  await expect.poll(() => window.texts(CHIPS)).toEqual(["6 documents"]);
  await window.press("6 documents");
  await window.press("Keep as a collection");
  await window.fill("Name", "Bakery");
  await window.press("Create");
  await (await window.find(".chip[data-state='collection'] .chip-body")).click();
  await (await window.find(".listing [aria-label='Options for the document note-5.txt']")).click();
  await window.press("Take out of Bakery");
  await expect.poll(() => window.texts(".listing li")).toHaveLength(5);
  await window.close();

  window = await Window.open(machine);
  await window.unlock();
  expect(await window.text(".arrival-notes")).toContain("half.pdf was not added");
  await window.press("New chat");
  await window.press("Show the import queue");
  expect(await window.text("[role='dialog'] [role='alert']")).toMatch(/half\.pdf.*truncated/);
  await window.press("Dismiss");
  await expect.poll(() => window.texts("[role='dialog'], .queue-bar")).toEqual([]);

  await (await window.find("[aria-label='Collections'] .row-main")).click();
  await window.press("Ask about Bakery");
  await expect.poll(() => window.texts(CHIPS)).toEqual(["Bakery5 documents"]);
  await window.ask(QUESTION);
  expect(await window.outcome()).toMatch(/done|cut/);
  const coverage = await window.text(".coverage");
  expect(coverage).toContain("lease.pdf");
  expect(coverage).not.toContain("note-5.txt");
  expect(await window.texts("[aria-label='Documents'] .row-main")).toHaveLength(6);
});
