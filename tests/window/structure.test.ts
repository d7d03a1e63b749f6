import { expect, test } from "vitest";
import { audit } from "./harness/audit";
import { Machine } from "./harness/machine";
import { serverSaying } from "./harness/server";
import { Window } from "./harness/window";

const TWICE = "Notice must be given in writing.";
const LEASE = `<h1>Lease</h1>
  <p>1. The tenant may keep <del>no</del> pets in the yard. ${TWICE}
  <p>2. The landlord may raise the deposit. ${TWICE}
  <h1>Fees</h1>
  <table><caption>Yearly (in thousands)</caption>
  <tr><th>Site<th colspan="2">Cost<tr><td>Hull<td>12<td>13<tr><td>Zennor<td>77<td>78</table>`;

test("a citation is named by its clause and opens at that very place, and tables stay tables", async () => {
  const machine = new Machine();
  const window = await Window.open(machine, [machine.save("lease.html", LEASE)]);
  await window.setUp();
  await window.find(".chip[data-state='ready']");
  const id = await window.chatId();
  const url = await serverSaying(`${TWICE} Zennor: 77.`);
  await machine.run("chats", "set", id, "--server", url);

  await window.ask("How is the deposit raised?");
  expect(await window.outcome()).toBe("done");
  expect(await window.texts(".reply .citation")).toEqual(["clause 2", "“Yearly (in thousands)”"]);
  expect(await window.text(".coverage")).toContain("Read all of lease.html.");
  expect(await window.texts("[aria-label='Cited rows'] :is(caption, tr)")).toEqual([
    "in thousands",
    "SiteCost",
    "Zennor7778",
  ]);

  await (await window.find(".reply .citation")).click();
  expect(await window.text(".viewer .block:has(mark.passage)")).toMatch(/^2\. The landlord/);
  expect(await window.text(".viewer mark.passage")).toBe(TWICE);
  expect(await window.text(".viewer del")).toBe("no");
  expect(await window.text(".viewer th[colspan='2']")).toBe("Cost");

  await window.press("Outline");
  await audit(window, "cited rows and outline");
  await window.press("1. The tenant may keep pets in the yard.");
  await expect.poll(() => window.text(".viewer .block:has(mark.passage)")).toMatch(/^1\. The/);

  await window.press("Sources");
  expect(await window.text("[role='dialog'] tr")).toBe("SiteCost\nHull1213\nZennor7778");
});
