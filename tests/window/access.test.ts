import { mkdirSync } from "node:fs";
import { join } from "node:path";
import axe from "axe-core";
import { expect, test } from "vitest";
import { Key } from "webdriverio";
import { Machine, PASSPHRASE } from "./harness/machine";
import { LEASE, pdf, QUESTION } from "./harness/pdf";
import { Window } from "./harness/window";

/** With CARREL_SCREENSHOTS set to a folder, each screen is also saved there. */
function auditor(window: Window, theme: string) {
  return async (screen: string) => {
    const folder = process.env.CARREL_SCREENSHOTS;
    if (folder) {
      mkdirSync(folder, { recursive: true });
      await window.browser.saveScreenshot(join(folder, `${theme} ${screen}.png`));
    }
    if (!(await window.browser.execute(() => "axe" in globalThis)))
      await window.browser.execute(axe.source);
    const faults = await window.browser.execute(async () => {
      const { violations } = await (globalThis as unknown as { axe: typeof axe }).axe.run({
        resultTypes: ["violations"],
      });
      return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ id, nodes }) =>
          nodes.map((node) => `${id}: ${node.html.slice(0, 160)} ${node.failureSummary ?? ""}`),
        );
    });
    expect.soft(faults, screen).toEqual([]);
  };
}

test.each(["light", "dark"])("axe finds no serious fault on any screen, in %s", async (theme) => {
  const machine = new Machine();
  machine.env.GTK_THEME = theme === "dark" ? "Adwaita:dark" : "Adwaita";
  machine.heatTo(45);
  const files = [
    machine.save("lease.pdf", await pdf(LEASE)),
    machine.save("note.txt", "The tenant is Mira Okafor."),
    machine.save("cut.pdf", "%PDF-1.7"),
  ];
  const window = await Window.open(machine, files);
  const audit = auditor(window, theme);
  const visit = async (screen: string, open: () => Promise<unknown>, shown = "[role='dialog']") => {
    await open();
    await window.find(shown);
    await audit(screen);
    await window.browser.keys(Key.Escape);
    await window.browser.$(shown).waitForExist({ reverse: true });
  };
  const presses =
    (...names: string[]) =>
    async () => {
      for (const name of names) await window.press(name);
    };

  await window.fill("Passphrase", PASSPHRASE);
  expect(
    await window.browser.execute(() => matchMedia("(prefers-color-scheme: dark)").matches),
  ).toBe(theme === "dark");
  await audit("first start");
  await visit("restore", presses("Restore a backup"));
  await window.fill("Once more", PASSPHRASE);
  await window.press("Start");
  await window.find(".recovery");
  await audit("recovery code");
  await window.press("I have saved it");
  await expect.poll(() => window.texts(".chip[data-state='ready']")).toHaveLength(2);
  await window.find(".note-error");
  await audit("documents");
  await window.press("Dismiss");
  await visit("summary choices", presses("Choose a length or a focus"));

  await window.ask(QUESTION);
  await audit("answering");
  await window.outcome();
  await window.press("Retry");
  await window.find(".versions");
  await (await window.find(".reply .citation")).click();
  await window.find(".viewer mark");
  await window.browser.keys([Key.Control, "f"]);
  await audit("answer and page");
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
  await visit("collection", presses("Create"), ".dialog-wide");
  await (await window.find("[role='search'] input")).setValue("tenant");
  await window.find("[aria-label='Passages'] .hit");
  await audit("search");
  await window.press("Clear the search");

  await window.press("Review table");
  await window.fill("Question 1", QUESTION);
  await audit("new table");
  await window.press("Make the table");
  await window.find(".review td .citation");
  await audit("table");
  await window.browser.$(".review-footer").waitForExist({ reverse: true });

  await window.press("New chat");
  await audit("empty");
  await window.command("instructions");
  await window.choose("Who answers", "My own server");
  await window.fill("Address", "http://127.0.0.1:9/v1");
  await audit("chat setup");
  await window.press("Use this server");
  expect(await window.text(".setup-line")).toContain("are sent to http://127.0.0.1:9/v1");
  await audit("remote chat");
  await window.browser.setWindowSize(480, 700);
  await audit("narrow");
  await visit("narrow meters", () => window.command("memory, heat"), ".charts");
  await visit("narrow models", () => window.command("models"), ".model-row");
  await window.press("Show chats and documents");
  await audit("narrow sidebar");
  await (await window.find("[aria-label='Today'] .row-main")).click();
  await window.find(".versions");
  await audit("narrow answer");
  await window.command("temporary");
  await window.find(".temporary-bar");
  await audit("temporary");
  await window.press("Lock");
  await window.find(".gate");
  await audit("locked");
});

test("a document is added, asked about and opened at its citation by keyboard alone", async () => {
  const machine = new Machine();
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
  await write(PASSPHRASE);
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
  await tabBackTo(".reply .citation");
  await type(Key.Enter);
  expect(await window.text(".viewer [data-page]:has(mark)")).not.toBe("");
});
