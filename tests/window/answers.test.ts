import { expect, test } from "vitest";
import { Machine } from "./harness/machine";
import { LEASE, pdf, QUESTION } from "./harness/pdf";
import { Window } from "./harness/window";

const MILL = "Tomas may end the lease of the mill with ninety days of written notice.";
const TOMAS = "When may Tomas end the lease?";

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

test("a review table is filled, and is there after a restart", async () => {
  const machine = new Machine();
  const files = [machine.save("lease.pdf", await pdf(LEASE)), machine.save("mill.txt", MILL)];
  let window = await Window.open(machine, files);
  await window.setUp();
  await window.press("Review table");
  await window.fill("Question 1", QUESTION);
  await window.press("Another question");
  await window.fill("Question 2", TOMAS);
  await window.press("Make the table");
  await window.find(".review tbody tr:last-child td:last-child .citation");
  const cells = await window.texts(".review td");
  expect(await window.texts(".review thead th")).toEqual(["Document", QUESTION, TOMAS]);
  expect(cells).toHaveLength(4);
  expect(cells[1]).toMatch(/^Not found/);
  await window.close();

  window = await Window.open(machine);
  await window.unlock();
  await (await window.find("[aria-label='Review tables'] .row-main")).click();
  await expect.poll(() => window.texts(".review td")).toEqual(cells);
  await (await window.find(".review td .citation")).click();
  await window.find(".viewer mark");
});

test("a summary that the app's death cut off goes on by itself", async () => {
  const machine = new Machine();
  const line = (n: number) => `In week ${n} the crew laid ${n * 7} metres of pipe near the mill. `;
  const report = Array.from({ length: 220 }, (_, week) => line(week)).join("");
  let window = await Window.open(machine, [machine.save("report.txt", report)]);
  await window.setUp();
  await window.press("Choose a length or a focus");
  await (await window.find("//label[contains(., 'By section')]")).click();
  await window.press("Summarize");
  await window.find(".reply[aria-busy] .markdown p");
  await window.kill();

  window = await Window.open(machine);
  await window.unlock();
  await (await window.find("[aria-label='Today'] .row-main")).click();
  await window.browser.$(".reply[data-state='done']").waitForExist({ timeout: 240_000 });
  expect(await window.text(".question")).toBe("Summarize by section");
  expect(await window.text(".coverage")).toMatch(/^Read all/);
});
