import { expect, test } from "vitest";
import { Machine } from "./harness/machine";
import { LEASE, pdf, TOMAS } from "./harness/pdf";
import { Window } from "./harness/window";

test("key sentences show at once, a stranger's name is declined, and an answer shows its sources", async () => {
  const machine = new Machine();
  const window = await Window.open(machine, [machine.save("lease.pdf", await pdf(LEASE))]);
  await window.setUp();
  expect(await window.text(".key-sentences")).toContain("ninety days of written notice. p. 2");

  await window.ask(TOMAS);
  await window.outcome();
  expect(await window.text(".markdown")).toBe("The documents don’t mention “Tomas”.");
  await (await window.find("[aria-label='Nearest passages'] button")).click();
  await window.find(".viewer [data-page='2'] mark");
  await window.press("Ask the model anyway");
  await window.press("Sources");
  expect(await window.text("[role='dialog'] .passage-text")).toContain("Bicycles are kept");
});

test("a summary that the app's death cut off goes on by itself", async () => {
  const machine = new Machine();
  machine.heatTo(104);
  let window = await Window.open(machine, [machine.save("lease.pdf", await pdf(LEASE))]);
  await window.setUp();
  // Heat holds the summary up, so that the app dies before it has ended.
  await window.find(".status-restraint");
  await window.press("Choose a length or a focus");
  await (await window.find("//label[contains(., 'By section')]")).click();
  await window.press("Summarize");
  expect(await window.text(".reply[aria-busy] .note")).toContain("has paused");
  await window.kill();
  machine.heatTo(45);

  window = await Window.open(machine);
  await window.unlock();
  await (await window.find("[aria-label='Today'] .row-main")).click();
  await window.find(".reply[data-state='done']");
  expect(await window.text(".question")).toBe("Summarize by section");
  expect(await window.text(".coverage")).toMatch(/^Read all/);
});
