import { expect, test } from "vitest";
import { Key } from "webdriverio";
import { audit } from "./harness/audit";
import { Machine } from "./harness/machine";
import { Window } from "./harness/window";

const lease = (made: string, rent: string) =>
  `This lease is made on ${made}.\n\nThe rent is ${rent} each month.`;
const [DATE, RENT] = ["What is the date of this lease?", "What is the rent?"];
const ROWS = ".review tbody th";
const VALUES = ".review .cell-value";

async function withLeases() {
  const machine = new Machine();
  const files = [
    machine.save("flat.txt", lease("13 May 2031", "$1,200")),
    machine.save("mill.txt", lease("01/05/2029", "$500")),
  ];
  const window = await Window.open(machine, files);
  await window.setUp();
  return { machine, window };
}

const shows = (window: Window, selector: string, ...texts: string[]) =>
  expect.poll(() => window.texts(selector)).toEqual(texts);

test("a table is filled, checked by keyboard, extended, and there after a restart", async () => {
  const { machine, window } = await withLeases();
  await window.press("Review table");
  await window.fill("Question 1", DATE);
  await audit(window, "new table");
  await window.press("Make the table");
  await shows(window, VALUES, "2031-05-13", "01/05/2029");

  await window.press("Add a column");
  await window.fill("Question", RENT);
  await window.fill("Short heading", "Rent");
  await audit(window, "new column");
  await window.press("Add");
  await shows(window, VALUES, "2031-05-13", "$1,200 per month", "01/05/2029", "$500 per month");

  // A date that could be two days is doubtful, so it comes first.
  await window.press("Next to check");
  expect(await window.text(".viewer mark")).toContain("01/05/2029");
  await audit(window, "table with a cell and its page");
  await window.browser.keys(Key.Enter);
  await window.fill("Answer", "soon");
  await window.press("Save");
  expect(await window.text(".dialog [role='alert']")).toContain("takes a date");
  await window.fill("Answer", "1 May 2029");
  await window.fill("Comment", "Signed in London");
  await audit(window, "correcting a cell");
  await window.press("Save");
  await window.gone(".dialog");
  await window.find("table:focus");
  await window.browser.keys(Key.ArrowRight);
  await window.browser.keys("c");
  await shows(window, "tbody tr:last-child .cell-verdict", "corrected", "confirmed");

  const barn = machine.save("barn.txt", lease("2 June 2030", "$700"));
  expect(await window.drop(barn)).toBe("Drop to add to this table");
  await shows(window, ROWS, "flat.txt", "mill.txt", "barn.txt");
  await window.drop(machine.save("cut.pdf", "%PDF-1.7"));
  expect(await window.text(".review [role='alert']")).toContain("cut.pdf was not added");
  await window.press("Dismiss");
  await expect.poll(() => window.text(".review tbody")).not.toContain("not answered");
  const cells = await window.texts(VALUES);

  await (await window.find(`thead button[title="${RENT}"]`)).click();
  await window.press("Sort ascending");
  await shows(window, ROWS, "mill.txt", "barn.txt", "flat.txt");
  await (await window.find("[aria-label='Filter the rows']")).setValue("london");
  await shows(window, ROWS, "mill.txt");
  await window.press("Close the viewer");
  await window.browser.setWindowSize(480, 700);
  await audit(window, "narrow table");
  await window.browser.setWindowSize(1280, 800);
  await window.close();

  const again = await Window.open(machine);
  await again.unlock();
  await again.find(".chip");
  await (await again.find("[aria-label='Review tables'] .row-main")).click();
  await shows(again, VALUES, ...cells);
  await again.press("Options for the document mill.txt");
  await again.press("Remove from Carrel");
  expect(await again.text(".dialog .note")).toContain("go from the table “What is the date");
  await again.press("Remove");
  await shows(again, ROWS, "flat.txt", "barn.txt");
  await again.press("Undo");
  await shows(again, VALUES, ...cells);
});

test("a list opens as a table, whose columns become a checklist for a new one", async () => {
  const { window } = await withLeases();
  await window.ask("Which of these leases have a rent over $1,000?");
  expect(await window.outcome()).toBe("done");
  expect(await window.text(".reply .markdown")).toContain("asked all 2 leases: 1 match.");
  await audit(window, "list of documents");
  await window.press("Open as a table");
  await shows(window, VALUES, "$1,200 per month", "$500 per month");

  await window.press("Options for the table");
  await window.press("Save as a checklist…");
  await window.fill("Name", "Rents");
  await window.press("Save");
  await window.gone(".dialog");
  await window.command("Checklists");
  expect(await window.text(".checklist-row strong")).toMatch(/^Rents\nContract\n/);
  await audit(window, "checklists");
  await window.press("Done");

  await window.command("New review table");
  await window.find("//option[.='Rents']");
  await window.choose("Checklist", "Rents");
  await window.press("Make the table");
  await shows(window, ".review h1", "Rents");
  await expect.poll(() => window.texts(VALUES)).toContain("$500 per month");
});

test("of a long table only the rows in view are drawn, and the keyboard reaches the last", async () => {
  const { window } = await withLeases();
  await window.find("button.offer-document");
  const [document] = (await window.invoke("list_documents")) as object[];
  const documents = Array.from({ length: 1000 }, (_, n) => ({ ...document, file: `${n}.txt` }));
  const column = { title: "", question: RENT, type: "amount", options: [] };
  const table = { name: "", documents, columns: Array(20).fill(column) };
  // The table itself is too much for WebDriver to carry back.
  await window.browser.execute(async (given) => {
    await __TAURI_INTERNALS__.invoke("create_review", JSON.parse(given) as object);
    dispatchEvent(new Event("focus"));
  }, JSON.stringify(table));
  await (await window.find("[aria-label='Review tables'] .row-main")).click();
  await (await window.find(".review td")).click();
  await window.browser.keys(Key.End);
  await expect.poll(() => window.texts(ROWS)).toContain("999.txt");
  expect((await window.texts(ROWS)).length).toBeLessThan(40);
});
