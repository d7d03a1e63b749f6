import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Key } from "webdriverio";
import { audit } from "./harness/audit";
import { Machine } from "./harness/machine";
import { serverBeginning } from "./harness/server";
import { Window } from "./harness/window";

const LEASE = `<h1>Lease</h1>
  <p>1. The landlord repairs the roof and the outer walls.
  <p>2. The tenant may not sublet the flat.
  <p>3. The tenant may use the yard only with consent.
  <h1>Accounts</h1>
  <table><tr><th>Item<th>2031<th>2030<tr><td>Rent<td>300<td>200<tr><td>Fees<td>60<td>50</table>`;

const DRAFT = `## Advice on the lease

**The landlord repairs the roof and the outer walls.** The tenant may sublet the flat.

- The tenant may use the yard.
- Zebras graze on the open plains of Kenya.

| Point | Finding |
| --- | --- |
| Roof | The landlord repairs the roof. |`;

const DROPPED = "The tenant may not sublet the flat.";
const LAST = ".reply:last-of-type";
const EXPLAINED = ".verdict-explained";

/** The marks that are not on the line of their sentence's last letter, at any width of the text. */
function strayMarks(reply: string): string[] {
  const text = document.querySelector<HTMLElement>(`${reply} .markdown`);
  if (!text) return ["There is no text."];
  const strays: string[] = [];
  for (let width = 240; width < 600; width += 3) {
    text.style.width = `${width}px`;
    for (const mark of text.querySelectorAll(".claim-mark")) {
      const letters = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
      letters.currentNode = mark;
      const before = letters.previousNode() as Text;
      const last = new Range();
      last.setStart(before, before.length - 1);
      last.setEnd(before, before.length);
      const top = mark.querySelector(".verdict")?.getBoundingClientRect().top ?? Infinity;
      if (top >= last.getBoundingClientRect().bottom) strays.push(`${before.data} at ${width}`);
    }
  }
  text.style.width = "";
  return strays;
}

/** WebDriver has no clipboard, so this makes the edit that a paste would. */
async function paste(window: Window, text: string) {
  await window.find(".dialog textarea:focus");
  // eslint-disable-next-line @typescript-eslint/no-deprecated
  await window.browser.execute((all) => document.execCommand("insertText", false, all), text);
}

test("a figure leads to each of its cells, and a draft is marked with no model installed", async () => {
  const machine = new Machine();
  const window = await Window.open(machine, [machine.save("lease.html", LEASE)]);
  const { browser } = window;
  const click = async (css: string) => (await window.find(css)).click();
  const verdicts = () =>
    browser.execute(
      (css) => Array.from(document.querySelectorAll(css), (it) => it.getAttribute("aria-label")),
      `${LAST} .verdict`,
    );
  await window.setUp();
  await window.find(".chip[data-state='ready']");
  await audit(window, "offer to check");

  await window.ask("What was the percentage change in rent in 2031 from 2030?");
  expect(await window.outcome()).toBe("done");
  expect(await window.texts("[aria-label='Cited rows'] tr")).toEqual([
    "Item20312030",
    "Rent300200",
  ]);
  for (const [index, cell] of ["200", "300"].entries()) {
    await click(`.markdown li:nth-child(${index + 1}) .citation`);
    await expect.poll(() => window.texts(".viewer mark.passage")).toEqual([cell]);
    expect(await window.texts(".markdown li .citation[aria-current='true']")).toHaveLength(1);
  }
  await audit(window, "worked figure");
  await browser.keys(Key.Escape);

  rmSync(join(machine.home, "models/smollm2-135m"));
  await browser.execute(() => dispatchEvent(new Event("focus")));
  await window.find("//button[.='Choose a model']");
  await window.press("Check a draft");
  await audit(window, "empty draft");
  await paste(window, DRAFT);
  await window.press("Check");
  expect(await window.text(`${LAST}:has(.draft-frame) .tally`)).toBe(
    "2 of 5 statements supported, 1 contradicted.",
  );
  expect(await verdicts()).toEqual([
    "supported",
    "contradicted",
    "unsure",
    "no source",
    "supported",
  ]);
  expect(await window.texts(`${LAST} .verdict`)).toEqual([
    "",
    "contradicted",
    "unsure",
    "no source",
    "",
  ]);
  expect(await window.text(`${LAST} [data-verdict='contradicted'] .doubt`)).toBe(
    "the document gives “may not sublet”, not “may sublet”",
  );
  expect(await window.texts("[aria-label='Edit the question']")).toEqual([]);
  expect(await browser.execute(strayMarks, LAST)).toEqual([]);
  await audit(window, "marked draft");

  await click("[aria-label='contradicted']");
  expect(await window.text(EXPLAINED)).toMatch(
    /^contradicted.*says something else.*gives “may not sublet”.*The tenant may not sublet the flat/,
  );
  await audit(window, "explained mark");
  await browser.keys(Key.Escape);
  await window.find("[aria-label='contradicted']:focus");
  await browser.keys(Key.Enter);
  await window.find(`${EXPLAINED} .passage-place:focus`);
  await browser.keys(Key.Enter);
  expect(await window.text(".viewer mark.passage")).toContain(DROPPED);
  await window.gone(EXPLAINED);
  await browser.keys(Key.Escape);
  await window.find("[aria-label='contradicted']:focus");

  await window.press("Check again");
  expect(await window.text(".versions")).toBe("2 of 2");
  await window.press("Earlier version");
  await expect.poll(() => window.text(".versions")).toBe("1 of 2");

  await window.command("check a draft");
  await window.find(".dialog textarea");
  await window.drop(machine.save("cut.pdf", "%PDF-1.7"));
  await window.find(".dialog [role='alert']");
  await audit(window, "refused draft");
  expect(await window.drop(machine.save("memo.txt", DROPPED))).toBe("Drop to use as the draft");
  const typed = async () => (await window.find(".dialog textarea")).getValue();
  await expect.poll(typed).toBe(DROPPED);
  await window.press("Choose a file");
  await window.pick("Add documents", machine.save("more.txt", "Zebras graze in Kenya."));
  await expect.poll(typed).toBe(`${DROPPED}\n\nZebras graze in Kenya.`);
  await browser.setWindowSize(480, 700);
  await audit(window, "narrow draft");
  await window.press("Check");
  await expect.poll(verdicts).toEqual(["supported", "no source"]);
  expect(await window.invoke("list_documents")).toMatchObject([{ file: "lease.html" }]);

  await click("[aria-label='unsure']");
  await window.find(EXPLAINED);
  await audit(window, "narrow explained mark");
  await browser.keys(Key.Escape);

  await window.press("Check a draft");
  await paste(window, "The landlord must mend the roof. ".repeat(1000));
  await window.press("Check");
  await window.find(".reply[aria-busy] .draft-frame");
  expect(await window.text(".reply .job-progress")).toMatch(/^Checking sentence \d+ of 1000/);
  await window.press("Stop");
  expect(await window.outcome()).toBe("stopped");
  expect(await window.text(`${LAST} .draft-frame`)).toContain("The landlord must mend the roof.");
});

test("a sentence has its mark and leads to its place while the reply is still written", async () => {
  const machine = new Machine();
  const window = await Window.open(machine, [machine.save("lease.html", LEASE)]);
  await window.setUp();
  await window.find(".chip[data-state='ready']");
  const id = await window.chatId();
  const roof = "The landlord repairs the roof and the outer walls.";
  const server = await serverBeginning(`${roof} The tenant may sublet the flat. The yard`);
  await machine.run("chats", "set", id, "--server", server);

  await window.ask("What does the lease say of the roof?");
  const verdicts = ".reply[aria-busy] .verdict";
  await expect.poll(() => window.texts(verdicts)).toEqual(["", "contradicted"]);
  await (await window.find(".reply[aria-busy] .citation")).click();
  expect(await window.text(".viewer mark.passage")).toContain(roof);
  await audit(window, "marks while writing");
});
