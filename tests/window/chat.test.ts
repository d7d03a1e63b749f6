import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { Key } from "webdriverio";
import { Machine } from "./harness/machine";
import { LEASE, LONG_TASK, pdf, QUESTION } from "./harness/pdf";
import { Window } from "./harness/window";

const CHATS = "[aria-label='Today'] .row-main";
const PAGE_TWO = ".citation[aria-label$='p. 2 of lease.pdf']";

/** The share of dark pixels that the page's picture has under its first highlight. */
async function inkUnderHighlight(window: Window): Promise<number> {
  await window.find(".viewer img[alt='Page 2 of lease.pdf']");
  await window.find(".viewer mark");
  return window.browser.execute(async () => {
    const image = document.querySelector<HTMLImageElement>(".viewer [data-page='2'] img");
    const mark = document.querySelector<HTMLElement>(".viewer mark");
    if (!image || !mark) return 0;
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), {
      width: mark.offsetWidth,
      height: mark.offsetHeight,
    });
    const context = canvas.getContext("2d");
    if (!context) return 0;
    context.drawImage(image, -mark.offsetLeft, -mark.offsetTop, image.width, image.height);
    const { data } = context.getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((value, index) => index % 4 === 0 && value < 160).length / (data.length / 4);
  });
}

async function expectHighlightedWords(window: Window) {
  const ink = await inkUnderHighlight(window);
  expect(ink).toBeGreaterThan(0.03);
  expect(ink).toBeLessThan(0.6);
}

test("an answer leads to its page, after a restart and without the original file too", async () => {
  const machine = new Machine();
  const file = machine.save("lease.pdf", await pdf(LEASE));
  let window = await Window.open(machine, [file]);
  await window.setUp();
  expect(await window.text(".chip[data-state='ready']")).toBe("lease.pdf");

  await window.ask(QUESTION);
  expect(await window.outcome()).toMatch(/done|cut/);
  expect(await window.text(".coverage")).toBe("Read all 3 pages of lease.pdf.");
  const answer = await window.text(".markdown");
  await (await window.find(PAGE_TWO)).click();
  await expectHighlightedWords(window);
  await window.close();

  rmSync(file);
  window = await Window.open(machine);
  await window.unlock();
  await (await window.find(CHATS)).click();
  expect(await window.text(".question")).toBe(QUESTION);
  expect(await window.text(".markdown")).toBe(answer);

  // This time by keyboard alone, backwards from the composer.
  const onCitation = () =>
    window.browser.execute((css) => document.activeElement?.matches(css), PAGE_TWO);
  for (let tabs = 0; tabs < 50 && !(await onCitation()); tabs++)
    await window.browser.keys([Key.Shift, Key.Tab]);
  await window.browser.keys(Key.Enter);
  await expectHighlightedWords(window);
  await window.browser.keys(Key.Escape);
  await expect.poll(onCitation).toBe(true);
});

test("a chat is renamed, deleted, brought back and deleted for good, and its document stays", async () => {
  const machine = new Machine();
  let window = await Window.open(machine, [machine.save("lease.pdf", await pdf(LEASE))]);
  await window.setUp();
  await window.find(".chip[data-state='ready']");

  await window.press(`Options for the chat ${await window.text(CHATS)}`);
  await window.press("Rename");
  await window.fill("Title", "The bakery");
  await window.press("Rename");
  await expect.poll(() => window.texts(CHATS)).toEqual(["The bakery"]);

  await window.press("Options for the chat The bakery");
  await window.press("Delete");
  await expect.poll(() => window.texts(CHATS)).toEqual([]);
  await window.press("Undo");
  await expect.poll(() => window.texts(CHATS)).toEqual(["The bakery"]);
  await window.press("Options for the chat The bakery");
  await window.press("Delete");
  await expect.poll(() => window.texts(CHATS)).toEqual([]);
  await window.close();

  window = await Window.open(machine);
  await window.unlock();
  expect(await window.text("[aria-label='Documents'] .row-main")).toBe("lease.pdf");
  expect(await window.texts(CHATS)).toEqual([]);
});

test("Enter sends, but not an input method's; Stop keeps the partial answer; Retry writes another", async () => {
  const window = await Window.open(new Machine());
  await window.setUp();
  const composer = await window.find("textarea");
  await composer.setValue(LONG_TASK);
  const pressEnter = (keyCode: number) =>
    window.browser.execute((code) => {
      const init = { key: "Enter", keyCode: code, bubbles: true };
      document.querySelector("textarea")?.dispatchEvent(new KeyboardEvent("keydown", init));
    }, keyCode);
  await pressEnter(229);
  expect(await composer.getValue()).toBe(LONG_TASK);
  await pressEnter(13);

  const begun = await window.firstWord();
  // Well into its second sentence, so that each kind of update has reached the window.
  await expect.poll(() => window.text(".reply[aria-busy] .markdown")).toMatch(/[.!?]\s+\S+\s/);
  await window.press("Stop");
  expect(await window.outcome()).toBe("stopped");
  expect(await window.text(".markdown")).toContain(begun);

  await window.press("Retry");
  await window.firstWord();
  await window.press("Stop");
  await window.outcome();
  expect(await window.texts(".question")).toEqual([LONG_TASK]);
  expect(await window.texts(".reply")).toHaveLength(1);
  expect(await window.text(".versions")).toBe("2 of 2");
});
