import { expect, test } from "vitest";
import { audit, auditBoth } from "./harness/audit";
import { Machine } from "./harness/machine";
import { pdf } from "./harness/pdf";
import { Window } from "./harness/window";

const CONTRACT = [
  [
    "This Agreement is made on 3 May 2031 between Harbour Mills Ltd (the “Seller”) and Mira Okafor (the “Buyer”).",
    "The parties hereby agree that the Buyer shall pay a monthly fee of $1,200.",
  ],
  [
    "Either party may terminate this agreement on 60 days of notice.",
    "This agreement is governed by the laws of Scotland.",
  ],
];

test("a contract offers questions, its key facts lead to their page, and its kind can be changed", async () => {
  const machine = new Machine();
  const window = await Window.open(machine, [machine.save("supply.pdf", await pdf(CONTRACT))]);
  await window.setUp();
  expect(await window.text(".first-questions")).toContain("terminate this agreement?");
  await auditBoth(window, "overview");

  await window.press("Summarize");
  await window.find(".reply[data-state='done']");
  expect(await window.text(".markdown ul")).toContain("Law: Scotland");
  await auditBoth(window, "key facts");
  await (await window.find("//li[contains(., 'Law:')]//button[contains(., 'p. 2')]")).click();
  expect(await window.find(".viewer [data-page='2'] mark")).toBeDefined();
  await audit(window, "summary");

  await window.press("Kind: Contract");
  await window.choose("Kind of document", "Other");
  await audit(window, "summary-choices");
  await window.press("Summarize");
  await window.find("//button[contains(., 'Kind: Other')]");
});
