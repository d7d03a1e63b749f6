import { expect, test } from "vitest";
import { Key } from "webdriverio";
import { audit } from "./harness/audit";
import { Machine, PASSPHRASE } from "./harness/machine";
import { LEASE, pdf, QUESTION } from "./harness/pdf";
import { Window } from "./harness/window";

const isDark = ({ browser }: Window) =>
  browser.execute(() => matchMedia("(prefers-color-scheme: dark)").matches);

test("axe finds no serious fault on any screen, in light or in dark", async () => {
  const machine = new Machine();
  machine.heatTo(45);
  const files = [
    machine.save("lease.pdf", await pdf(LEASE)),
    machine.save("note.txt", "The tenant is Mira Okafor."),
    machine.save("cut.pdf", "%PDF-1.7"),
  ];
  const window = await Window.open(machine, files);
  const visit = async (screen: string, open: () => Promise<unknown>, shown = "[role='dialog']") => {
    await open();
    await window.find(shown);
    await audit(window, screen);
    await window.browser.keys(Key.Escape);
    await window.gone(shown);
  };
  const presses =
    (...names: string[]) =>
    async () => {
      for (const name of names) await window.press(name);
    };

  await window.fill("Passphrase", PASSPHRASE);
  expect(await isDark(window)).toBe(false);
  await audit(window, "first start");
  await visit("restore", presses("Restore a backup"));
  await window.fill("Once more", PASSPHRASE);
  await window.press("Start");
  await window.find(".recovery");
  await audit(window, "recovery code");
  await window.press("I have saved it");
  await expect.poll(() => window.texts(".chip[data-state='ready']")).toHaveLength(2);
  await window.find(".note-error");
  await audit(window, "documents");
  await window.press("Dismiss");
  await visit("summary choices", presses("Choose a length or a focus"));

  await window.ask(QUESTION);
  await audit(window, "answering");
  await window.outcome();
  await window.press("Retry");
  await window.find(".versions");
  await (await window.find(".reply .citation")).click();
  await window.find(".viewer mark");
  await window.browser.keys([Key.Control, "f"]);
  await audit(window, "answer and page");
  await visit("sources", presses("Sources"), ".dialog .passages");
  await visit("details", presses("Details"));
  await visit("editing", presses("Edit the question"), ".editing");
  await visit("menu", presses("Options for this chat"), "[role='menu']");
  await visit("palette", () => window.browser.keys([Key.Control, "k"]));
  await visit("settings", presses("Settings"), ".settings-section");
  await visit("passphrase", presses("Settings", "Choose a passphrase"), ".dialog-form");
  await window.press("Close");
  await visit("connections", presses("Connections"), ".dialog .note");
  await visit("models", () => window.command("models"), ".model-row");
  await visit("import report", presses("Options for the document lease.pdf", "Import report"));
  machine.heatTo(85);
  await visit("meters", presses("Slowed"));
  machine.heatTo(45);
  await window.press("New collection");
  await window.fill("Name", "Bakery");
  await window.press("Create");
  await window.find(".pane-empty");
  await audit(window, "empty collection");
  await (await window.find("[aria-label='Today'] .row-main")).click();
  await (await window.find("[role='search'] input")).setValue("tenant");
  await window.find("[aria-label='Passages'] .hit");
  await audit(window, "search");
  await window.press("Clear the search");

  await window.press("Review table");
  await window.fill("Question 1", QUESTION);
  await audit(window, "new table");
  await window.press("Make the table");
  await window.find(".review .cell-value:not([data-state='open'])");
  await audit(window, "table");
  await window.gone(".review-footer");

  await window.press("New chat");
  await audit(window, "empty");
  await window.command("instructions");
  await window.choose("Who answers", "My own server");
  await window.fill("Address", "http://127.0.0.1:9/v1");
  await audit(window, "chat setup");
  await window.press("Use this server");
  expect(await window.text(".setup-line")).toContain("are sent to http://127.0.0.1:9/v1");
  await audit(window, "remote chat");
  await window.browser.setWindowSize(480, 700);
  await audit(window, "narrow");
  await visit("narrow meters", () => window.command("memory, heat"), ".charts");
  await visit("narrow models", () => window.command("models"), ".model-row");
  await window.press("Show chats and documents");
  await audit(window, "narrow sidebar");
  await (await window.find("[aria-label='Today'] .row-main")).click();
  await window.find(".versions");
  await audit(window, "narrow answer");
  await window.command("temporary");
  await window.find(".temporary-bar");
  await audit(window, "temporary");
  await window.press("Lock");
  // The screen without the field comes first, and goes when the page reloads.
  await window.find(".gate input");
  await audit(window, "locked");
});

test("on a dark desktop, a document is added, asked about and opened at its citation by keyboard alone", async () => {
  const machine = new Machine();
  machine.env.GTK_THEME = "Adwaita:dark";
  await machine.run("docs", "add", machine.save("lease.pdf", await pdf(LEASE)));
  const window = await Window.open(machine);
  const type = (...keys: string[]) => window.browser.keys(keys);
  const tabBackTo = async (css: string) => {
    await window.find(css);
    const isThere = () =>
      window.browser.execute((wanted) => document.activeElement?.matches(wanted), css);
    for (let tabs = 0; !(await isThere()); tabs++) {
      expect(tabs, css).toBeLessThan(40);
      await type(Key.Shift, Key.Tab);
    }
  };
  const write = async (text: string) => {
    for (const key of [...Array.from(text), Key.Enter]) await type(key);
  };
  await window.find("input:focus");
  expect(await isDark(window)).toBe(true);
  await write(PASSPHRASE);
  // The command made the vault, so its recovery code is still owed.
  await window.find(".recovery:focus");
  await tabBackTo(".gate .button-large");
  await type(Key.Enter);
  await tabBackTo("[aria-label='Options for the document lease.pdf']");
  await type(Key.Enter);
  await window.find("[role='menuitem']:focus");
  await type(Key.Enter);
  await window.find(".chip[data-state='ready']");
  await type(Key.Control, "k");
  await window.find(".palette input:focus");
  await write("lease");
  await window.find(".composer textarea:focus");
  await write(QUESTION.toLowerCase().slice(0, -1));
  await tabBackTo(".reply:not([aria-busy]) .citation");
  await type(Key.Enter);
  expect(await window.text(".viewer [data-page]:has(mark)")).not.toBe("");
});
