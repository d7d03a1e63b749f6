import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { PDFDocument } from "pdf-lib";
import { expect, test } from "vitest";
import { Key } from "webdriverio";
import { audit, auditBoth } from "./harness/audit";
import { Machine } from "./harness/machine";
import { pdf } from "./harness/pdf";
import { Window } from "./harness/window";

const clauses = (days: number, more: string[]) => [
  "1. This lease was signed on 2 May 2029 by Harbour Estates and Mira Okafor.",
  `2. The tenant may end the lease with ${days} days of written notice.`,
  "3. The landlord repairs the roof and the outer walls.",
  ...more,
];
const DRAFT = clauses(60, ["4. Bicycles are kept in the yard behind the building."]).join("\n\n");
const SIGNED = clauses(14, []).flatMap((line) => [line, ""]);

test("a folder of contracts becomes a comparison, a timeline, notes and a Word memo", async () => {
  const machine = new Machine();
  const folder = dirname(machine.save("signed.pdf", await pdf([SIGNED])));
  machine.save("draft.md", DRAFT);
  const window = await Window.open(machine);
  await window.setUp();

  await window.command("new collection");
  await window.fill("Name", "Bakery");
  await window.browser.keys(Key.Enter);
  await window.find(".pane-empty");
  await window.drop(folder);
  await expect.poll(() => window.texts(".listing-main")).toEqual(["draft.md", "signed.pdf"]);
  await auditBoth(window, "matter");

  await window.command("compare two");
  await window.choose("Old version", "draft.md");
  await window.choose("New version", "signed.pdf");
  await auditBoth(window, "choose versions");
  await window.press("Compare");
  await window.find(".change");
  expect(await window.texts(".change[data-kind='changed'] :is(del, ins)")).toEqual(["60", "14"]);
  expect(await window.texts(".change h2")).toEqual(["changed", "removed"]);
  await auditBoth(window, "comparison");
  await (await window.find(".change [title='Keep as a note']")).click();
  await window.find(".toast");

  await (await window.find(".change-side + .change-side .citation")).click();
  const lineHeight = async () => (await window.find(".viewer mark.passage")).getSize("height");
  await expect.poll(lineHeight).toBeGreaterThanOrEqual(11);
  await window.find(".text-layer span");
  await window.browser.execute(() => {
    const words = Array.from(document.querySelectorAll(".text-layer span"));
    const at = words.findIndex((word) => word.textContent.startsWith("landlord"));
    const [first, last] = [words[at], words[at + 3]];
    if (first && last) getSelection()?.setBaseAndExtent(first, 0, last, 1);
  });
  await window.find(".selection-actions");
  await audit(window, "change and page");
  await window.press("Highlight");
  await (await window.find(".dialog textarea:focus")).addValue("Who pays for the gutters?");
  await audit(window, "highlight");
  await window.press("Keep");
  await window.find(".viewer mark.noted");

  await window.press("Back");
  await window.press("Ask about Bakery");
  await window.press("Timeline");
  expect(await window.text(".reply[data-state='done'] li")).toContain("2 May 2029:");
  await auditBoth(window, "timeline");
  await window.command("keep the last");

  await window.browser.keys([Key.Control, "j"]);
  await expect.poll(() => window.texts(".note-card")).toHaveLength(3);
  await window.press("Move up");
  await expect.poll(async () => (await window.texts(".note-card"))[1]).toContain("Timeline of");
  await window.press("New note");
  await window.fill("Title", "Repairs");
  await (await window.find(".dialog textarea")).addValue("The landlord may not repair the roof.");
  await auditBoth(window, "new note");
  await window.press("Save");
  await window.find(".note-card:last-child .claim-mark:not([data-verdict='supported'])");
  await window.gone(".toast");
  await auditBoth(window, "notes");

  const memo = join(machine.home, "memo.docx");
  await window.press("Memo");
  await window.press("Save as Word…");
  await window.pick("Save", memo);
  await window.find(".toast");
  const text = await machine.run("extract", memo);
  expect(text).toMatch(/with 14 days[^]*2 May 2029[^]*landlord repairs the roof[^]*gutters/);
  expect(text).toContain("signed.pdf, clause 2, p. 1");

  await window.browser.keys([Key.Control, "p"]);
  await window.print();
  const printed = () => PDFDocument.load(readFileSync(join(machine.home, "output.pdf")));
  await expect.poll(async () => (await printed()).getPageCount()).toBe(1);
  expect(await machine.run("extract", join(machine.home, "output.pdf"))).toContain("gutters");

  await (await window.find("[role='search'] input")).setValue("gutters");
  await window.choose("Search in", "Bakery");
  expect(await window.text("[aria-label='Notes'] .hit")).toContain("Who pays");
  await window.press("Clear the search");
  await (await window.find("[role='tab'][aria-selected='true']")).click();
  await window.browser.keys(Key.ArrowLeft);
  await window.find("[role='tabpanel'][aria-label='Tables']");
  await window.browser.keys(Key.ArrowLeft);
  expect(await window.text("[aria-label='Chats'] .listing-main")).toBe("Timeline of Bakery");
  await window.command("help and keys");
  await auditBoth(window, "help");
});

test("the library draws only the rows in view, and a document can be renamed there", async () => {
  const machine = new Machine();
  const files = Array.from({ length: 150 }, (_, n) => machine.save(`note ${n}.txt`, `${n}`));
  const window = await Window.open(machine, [dirname(files[0] ?? "")]);
  await window.setUp();
  await window.command("all documents");
  await window.find(".listing li[aria-setsize='150']");

  expect((await window.texts(".listing li")).length).toBeLessThan(60);
  await window.browser.execute(() => document.querySelector(".pane-body")?.scrollTo({ top: 1e6 }));
  await expect.poll(async () => (await window.texts(".listing-main")).at(-1)).toBe("note 149.txt");
  await auditBoth(window, "library");
  await (await window.find(".pane-tools input")).setValue("note 77");
  await (await window.find(".listing [aria-label='Options for the document note 77.txt']")).click();
  await window.press("Rename…");
  await window.fill("Name", "note 77 signed.txt");
  await window.browser.keys(Key.Enter);
  await expect.poll(() => window.texts(".listing-main")).toEqual(["note 77 signed.txt"]);
});
