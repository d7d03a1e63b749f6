import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { PDFDocument, PDFString } from "pdf-lib";
import { expect, test } from "vitest";
import { Key } from "webdriverio";
import { audit } from "./harness/audit";
import { Machine } from "./harness/machine";
import { Window } from "./harness/window";

const DRAFT = String.raw`{\rtf1 The rent is {\deleted 900}{\revised 950} euros a month.\par
  Notice is {\strike 30} 60 days. {\v The guarantor is Zebedee.}\par}`;

/** A page with a table and a comment, and a table as its attachment. */
async function statement(): Promise<Uint8Array> {
  const document = await PDFDocument.create();
  const page = document.addPage([612, 792]);
  page.drawText("The fees for the year are set out below.", { x: 72, y: 700, size: 12 });
  const rows = ["Item|Spring|Autumn", "Mooring|1,250|1,300", "Crane|400|420", "Water|35|40"];
  for (const [row, cells] of rows.entries())
    for (const [column, text] of cells.split("|").entries())
      page.drawText(text, { x: 72 + 150 * column, y: 660 - 18 * row, size: 12 });
  const note = { Subtype: "Text", Rect: [330, 696, 350, 716], Contents: PDFString.of("Too dear?") };
  page.node.addAnnot(document.context.register(document.context.obj(note)));
  await document.attach(
    new TextEncoder().encode("Berth,Metres\nNorth,12\nSouth,9\n"),
    "berths.csv",
  );
  return document.save();
}

test("the viewer shows changes, hidden text, comments and attachments, and gives its tables", async () => {
  const machine = new Machine();
  machine.save("draft.rtf", DRAFT);
  machine.save("fees.pdf", await statement());
  const window = await Window.open(machine);
  await window.setUp();
  await window.drop(dirname(machine.save("plan.dwg", "AC1032")));
  expect(await window.text(".alerts .note")).toMatch(/^Passed over 1 file of a kind .*plan\.dwg/);

  // Until both are imported, a name's button may be another one, or move under the click.
  await expect.poll(() => window.texts("button.chip-body")).toEqual(["draft.rtf", "fees.pdf"]);
  await window.press("draft.rtf");
  expect(await window.text(".viewer [data-change]")).toBe("900\n950");
  expect(await window.text(".viewer [data-standing='hidden']")).toBe("The guarantor is Zebedee.");
  await audit(window, "tracked changes");
  await window.press("Dismiss");
  await window.press("Show tracked changes");
  expect(await (await window.find("[data-change='deleted']")).isDisplayed()).toBe(false);

  await window.press("fees.pdf");
  await window.press("Comment");
  expect(await window.text(".page-comment [role='region']")).toContain("Too dear?");
  expect(await window.text(".page-attachment")).toBe("berths.csv");
  await audit(window, "comment and attachment");
  await window.press("Comment");

  await (await window.find(".page-table button")).click();
  await window.press("Save as CSV…");
  const saved = machine.pathOf("fees.csv");
  await window.pick("Save File", saved);
  await expect.poll(() => readFileSync(saved, "utf8")).toContain('Mooring,"1,250","1,300"\r\n');

  await window.press("Copy or save");
  await window.press("Copy the table");
  await window.find(".toast");
  const composer = await window.find(".composer textarea");
  await composer.click();
  await window.browser.keys([Key.Control, "v"]);
  await expect.poll(() => composer.getValue()).toBe("Berth\tMetres\nNorth\t12\nSouth\t9\n");
});
