import { expect, test } from "vitest";
import { Key } from "webdriverio";
import { audit } from "./harness/audit";
import { Machine } from "./harness/machine";
import { LEASE, pdf, QUESTION, TOMAS } from "./harness/pdf";
import { Window } from "./harness/window";

const MILL = "Tomas may end the lease of the mill with ninety days of written notice.";
const ROWS = ".review tbody th";

test("a review table is filled, takes the files that come to it, and is there after a restart", async () => {
  const machine = new Machine();
  const files = [machine.save("lease.pdf", await pdf(LEASE)), machine.save("mill.txt", MILL)];
  let window = await Window.open(machine, files);
  const hasRows = (...rows: string[]) => expect.poll(() => window.texts(ROWS)).toEqual(rows);
  await window.setUp();
  await window.press("Review table");
  await window.fill("Question 1", QUESTION);
  await window.press("Another question");
  await window.fill("Question 2", TOMAS);
  await window.press("Make the table");
  await window.find(".review tbody tr:last-child td:last-child .citation");
  expect(await window.texts(".review thead th")).toEqual(["Document", QUESTION, TOMAS]);
  expect((await window.texts(".review td"))[1]).toMatch(/^Not found/);

  const barn = machine.save("barn.txt", "The tenant may end the lease of the barn at any time.");
  expect(await window.drop(barn)).toBe("Drop to add to this table");
  await hasRows("lease.pdf", "mill.txt", "barn.txt");
  await window.drop(machine.save("cut.pdf", "%PDF-1.7"));
  expect(await window.text(".review [role='alert']")).toContain("cut.pdf was not added");
  await audit(window, "table with a refused file");
  await window.press("Dismiss");
  await window.browser.keys([Key.Control, "o"]);
  await window.pick("Add documents", machine.save("shed.txt", "The lease of the shed has ended."));
  await hasRows("lease.pdf", "mill.txt", "barn.txt", "shed.txt");
  await expect.poll(() => window.text(".review tbody")).not.toContain("Not answered yet");
  const cells = await window.texts(".review td");
  expect(cells).toHaveLength(8);

  await window.press("Options for the document mill.txt");
  await window.press("Remove from Carrel");
  expect(await window.text(".dialog .note")).toContain("go from the table “May the tenant");
  await audit(window, "remove");
  await window.press("Remove");
  await hasRows("lease.pdf", "barn.txt", "shed.txt");
  await window.press("Undo");
  await expect.poll(() => window.texts(".review td")).toEqual(cells);
  await window.close();

  window = await Window.open(machine);
  await window.unlock();
  await window.find(".chip");
  expect(await window.texts(".chip")).toEqual(["lease.pdf", "mill.txt"]);
  await (await window.find("[aria-label='Review tables'] .row-main")).click();
  await expect.poll(() => window.texts(".review td")).toEqual(cells);
  await (await window.find(".review td .citation")).click();
  await window.find(".viewer mark");
});
