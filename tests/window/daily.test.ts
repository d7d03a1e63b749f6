import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { Key } from "webdriverio";
import { Machine, PASSPHRASE, requiredPath } from "./harness/machine";
import { LEASE, LONG_TASK, pdf, QUESTION } from "./harness/pdf";
import { Window } from "./harness/window";

const CHATS = ".sidebar-list:not(.sidebar-documents) .row-main";
const draftOf = async (window: Window) => (await window.find(".composer textarea")).getValue();

test("an edit keeps the old version, search leads back to it, and a restart goes on where the user was", async () => {
  const machine = new Machine();
  let window = await Window.open(machine, [machine.save("lease.pdf", await pdf(LEASE))]);
  await window.setUp();
  await window.find(".chip[data-state='ready']");
  await window.ask(QUESTION);
  await window.outcome();
  await window.press("Edit the question");
  await (await window.find(".editing textarea")).setValue("Are bicycles kept in the yard?");
  await window.press("Ask");
  expect(await window.text(".versions")).toBe("2 of 2");
  await window.press("Earlier version");
  await expect.poll(() => window.texts(".question")).toEqual([QUESTION]);

  await (await window.find("[role='search'] input")).setValue("bicycle yard");
  await (
    await window.find("//ul[@aria-label='Messages']//button[contains(., 'Are bicycles')]")
  ).click();
  await expect.poll(() => window.texts(".question")).toEqual(["Are bicycles kept in the yard?"]);
  await window.press("Clear the search");
  await window.press(`Options for the chat ${await window.text(CHATS)}`);
  await window.press("Pin");
  await window.find("[aria-label='Pinned'] .row-main");

  await (await window.find(".composer textarea")).setValue("And the ro");
  await window.command("larger text");
  await window.command("hide the sidebar");
  await expect
    .poll(() => window.invoke("left_off"))
    .toMatchObject({ chat: { draft: "And the ro" } });
  await expect
    .poll(() => window.invoke("get_preferences"))
    .toMatchObject({ layout: { zoom_percent: 110, sidebar_hidden: true } });
  const width = () => window.browser.execute(() => innerWidth);
  await expect.poll(width).toBeLessThan(1200);
  await window.close();

  window = await Window.open(machine);
  await window.unlock();
  expect(await draftOf(window)).toBe("And the ro");
  expect(await window.texts(".question")).toEqual(["Are bicycles kept in the yard?"]);
  expect(await window.texts(".sidebar")).toEqual([]);
  expect(await width()).toBeLessThan(1200);
});

test("two commands work beside the window, and a second start opens its file in the first", async () => {
  const machine = new Machine();
  const window = await Window.open(machine);
  await window.setUp();
  await window.ask(LONG_TASK);
  await window.firstWord();
  await Promise.all([
    machine.run("docs", "add", machine.save("a.txt", "The ferry leaves at dawn.")),
    machine.run("ask", "Name a colour.", "--max-tokens", "3"),
  ]);
  await window.browser.keys([Key.Control, "."]);
  expect(await window.outcome()).toMatch(/stopped|done|cut/);

  await promisify(execFile)(
    requiredPath("CARREL_BIN"),
    [machine.save("lease.pdf", await pdf(LEASE))],
    { env: machine.env },
  );
  expect(await window.text(".chip[data-state='ready']")).toBe("lease.pdf");
  await expect.poll(() => window.texts(CHATS)).toHaveLength(3);
  expect(await window.texts("[aria-label='Documents'] .row-main")).toEqual(["lease.pdf", "a.txt"]);
});

test("a temporary chat is marked, takes the open document along, and is forgotten", async () => {
  const machine = new Machine();
  const window = await Window.open(machine, [machine.save("lease.pdf", await pdf(LEASE))]);
  await window.setUp();
  await window.find(".chip[data-state='ready']");
  await window.press("New temporary chat");
  await window.find(".temporary-bar");
  await window.ask(QUESTION);
  await window.outcome();
  await (await window.find(".reply .citation")).click();
  await window.find(".viewer img");
  await window.press("End and forget");
  await window.find(".workspace:not(:has(.temporary-bar))");
  await expect.poll(() => window.texts(CHATS)).toEqual(["lease.pdf"]);
  expect(await machine.run("chats", "search", "tenant")).toBe("");
});

test("the window locks when left alone, and the recovery code lets a new passphrase be chosen", async () => {
  const window = await Window.open(new Machine());
  const code = await window.setUp();
  await window.press("Settings");
  await window.press("Choose a passphrase");
  const change = async (to: string) => {
    await window.fill("New passphrase", to);
    await window.fill("Once more", to);
    await window.press("Save");
  };
  await window.fill("Current passphrase, or recovery code", "a guess");
  await change("the second passphrase");
  expect(await window.text(".dialog [role='alert']")).toContain("is wrong");
  await window.fill("Current passphrase, or recovery code", PASSPHRASE);
  await window.press("Save");
  await window.find(".toast");

  await window.invoke("set_settings", { settings: { lock_seconds: 6 } });
  await window.unlock(PASSPHRASE);
  expect(await window.text("[role='alert']")).toContain("is wrong");
  await window.press("Use the recovery code");
  await window.fill("Recovery code", code);
  await window.press("Unlock");
  await window.find(".dialog");
  await window.invoke("set_settings", { settings: { lock_seconds: 0 } });
  await change("the third passphrase");
  await window.press("Lock");
  await window.unlock("the third passphrase");
  await window.find(".composer");
});

test("a chat of 1,000 messages draws only a stretch of them, scrolls to its start and streams at its end", async () => {
  const machine = new Machine();
  const window = await Window.open(machine, [machine.save("lease.pdf", await pdf(LEASE))]);
  await window.setUp();
  await window.find(".chip[data-state='ready']");
  // With Offline on, a chat that is set to a server stores each question and fails at once.
  const id = await window.chatId();
  await machine.run("network", "offline");
  await machine.run("chats", "set", id, "--server", "http://127.0.0.1:9");
  for (let from = 0; from < 500; from += 50)
    await window.browser.execute(
      async (chatId, first) => {
        for (let n = first; n < first + 50; n++)
          await __TAURI_INTERNALS__.invoke("ask", {
            chat: chatId,
            question: `rent ${n}`,
            task: "__CHANNEL__:0",
          });
      },
      id,
      from,
    );
  await machine.run("chats", "set", id, "--local");
  await (await window.find(CHATS)).click();

  const drawn = () => window.texts(".question");
  await expect.poll(async () => (await drawn()).at(-1)).toBe("rent 499");
  const stepUp = () =>
    window.browser
      .execute(() => {
        document.querySelector(".transcript-scroller")?.scrollTo(0, 0);
      })
      .then(drawn);
  await expect.poll(async () => (await stepUp())[0], { interval: 20 }).toBe("rent 0");
  expect((await drawn()).length).toBeLessThan(40);

  await window.ask(QUESTION);
  expect(await window.outcome()).toMatch(/done|cut/);
  expect((await drawn()).slice(-2)).toEqual(["rent 499", QUESTION]);
});
