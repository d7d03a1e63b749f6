import { expect, test } from "vitest";
import { Key } from "webdriverio";
import { Machine } from "./harness/machine";
import { pdf } from "./harness/pdf";
import { Window } from "./harness/window";

const PAGE_NUMBER = ".viewer-pager input";
const TALLY = ".find [role='status']";

/** Opens the file in the viewer. */
async function view(name: string, content: Uint8Array | string): Promise<Window> {
  const machine = new Machine();
  const window = await Window.open(machine, [machine.save(name, content)]);
  await window.setUp();
  await (await window.find("button.offer-document")).click();
  await window.find(".slot");
  return window;
}

const pageNumber = async (window: Window) => (await window.find(PAGE_NUMBER)).getValue();

/** The page of the first match of `selector`, if that is wholly in view. */
const pageInViewWith = (window: Window, selector: string) =>
  window.browser.execute((css) => {
    const element = document.querySelector(css);
    const view = document.querySelector(".viewer-scroller")?.getBoundingClientRect();
    const box = element?.getBoundingClientRect();
    const seen = box && view && box.top >= view.top && box.bottom <= view.bottom;
    return seen ? element?.closest(".slot")?.getAttribute("data-page") : null;
  }, selector);

async function find(window: Window, words: string) {
  await window.browser.keys([Key.Control, "f"]);
  await window.find(".find input:focus");
  await window.browser.keys(words.split(""));
}

/** Drags the pointer from the start of one element to a little past the end of another. */
async function select(window: Window, from: string, to: string) {
  const [first, last] = await Promise.all([window.find(from), window.find(to)]);
  const { start, end, y } = await window.browser.execute(
    (a, b) => {
      const [{ left, top, height }, { right }] = [
        a.getBoundingClientRect(),
        b.getBoundingClientRect(),
      ];
      return { start: Math.ceil(left), end: Math.floor(right), y: Math.round(top + height / 2) };
    },
    first as unknown as Element,
    last as unknown as Element,
  );
  await window.browser
    .action("pointer")
    .move({ x: start, y })
    .down()
    .move({ x: end - 20, y })
    .move({ x: end - 1, y })
    .move({ x: end + 60, y: y + 40 })
    .up()
    .perform();
}

test("a thousand pages scroll with few of them drawn, and words are found, selected and asked about", async () => {
  const pages = Array.from({ length: 1000 }, (_, index) => [
    `This is sheet ${index + 1} of the ledger.`,
    index % 300 === 299 ? "The Walrus clause binds every walrus here." : "Nothing else is owed.",
  ]);
  const window = await view("ledger.pdf", await pdf(pages));

  await window.browser.execute(async () => {
    const scroller = document.querySelector(".viewer-scroller");
    for (let step = 1; step <= 50; step++) {
      scroller?.scrollTo(0, (scroller.scrollHeight * step) / 100 + 20);
      await new Promise(requestAnimationFrame);
    }
  });
  await window.find(".viewer img[alt='Page 501 of ledger.pdf']");
  expect(await pageNumber(window)).toBe("501");
  expect((await window.texts(".slot")).length).toBeLessThan(8);
  await window.press("Zoom in");
  expect(await pageNumber(window)).toBe("501");
  await window.press("Zoom out");

  await (await window.find(PAGE_NUMBER)).click();
  await window.browser.keys([Key.Control, "a"]);
  await window.browser.keys(["8", "5", "0", Key.Enter]);
  await expect.poll(() => pageInViewWith(window, "[data-page='850'] span")).toBe("850");

  await find(window, "WALRUS");
  await expect.poll(() => window.text(TALLY)).toBe("5 of 6");
  await expect.poll(() => pageInViewWith(window, ".match-current")).toBe("900");
  await window.press("Next match");
  await window.press("Next match");
  expect(await window.text(TALLY)).toBe("1 of 6");
  await expect.poll(() => pageInViewWith(window, ".match-current")).toBe("300");
  expect(await window.texts("[data-page='300'] mark")).toHaveLength(2);

  const word = (text: string) => `//*[@data-page='300']//span[normalize-space()='${text}']`;
  await select(window, word("clause"), word("here."));
  await window.press("Ask about this");
  const composer = await window.find("textarea:focus");
  expect(await composer.getValue()).toBe("“clause binds every walrus here.”\n\n");
});

test("other formats read as one text with headings and tables, where a passage is marked", async () => {
  const filler = "The tenant keeps the yard and the stairs clean. ".repeat(30);
  const sections = Array.from({ length: 200 }, (_, index) => `# Rule ${index + 1}\n\n${filler}`);
  sections[149] = "# Fees 😀\n\n| Item | Fee |\n|---|---|\n| Gondola | 900 |\n| Key | 12 |";
  const window = await view("rules.md", sections.join("\n\n"));

  await (await window.find("nav input")).setValue("gondola");
  await (await window.find(".hit")).click();
  await expect.poll(() => pageInViewWith(window, "mark.passage")).toBe("150");
  expect(await window.text("[data-page='150'] h3")).toBe("Fees 😀");
  expect(await window.texts("td mark.passage")).toContain("Gondola");
  expect((await window.texts(".slot")).length).toBeLessThan(12);

  await find(window, "key");
  await expect.poll(() => window.texts("td .match-current")).toEqual(["Key"]);
  await (await window.find(".match-current")).doubleClick();
  await window.press("Ask about this");
  expect(await (await window.find("textarea:focus")).getValue()).toBe("“Key”\n\n");
  await window.find(".chip[data-state='ready']");
});
