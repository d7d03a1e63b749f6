import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Key } from "webdriverio";
import { audit } from "./harness/audit";
import { Machine } from "./harness/machine";
import { LEASE, LONG_TASK, pdf, QUESTION } from "./harness/pdf";
import { descendants, isRunning } from "./harness/processes";
import { Window } from "./harness/window";

/** Long enough that reading it can be seen, and short enough for the test model's context. */
const RULES = Array.from({ length: 6 }, (_, page) =>
  Array.from(
    { length: 20 },
    (_, line) => `Rule ${page * 20 + line + 1}: the tenant keeps the yard and the stairs clean.`,
  ),
);

const engines = () =>
  descendants(process.pid)
    .filter(isRunning)
    .filter((pid) => {
      try {
        return readFileSync(`/proc/${pid}/comm`, "utf8").startsWith("carrel-llama");
      } catch {
        return false;
      }
    });

async function openWith(pages: string[][]): Promise<Window> {
  const machine = new Machine();
  const window = await Window.open(machine, [machine.save("lease.pdf", await pdf(pages))]);
  await window.setUp();
  await window.find(".chip[data-state='ready']");
  return window;
}

test("a document is read ahead, an unused model rests and wakes, and Settings clears what was kept", async () => {
  const window = await openWith([...LEASE, ...RULES]);
  expect(await window.text(".reading-ahead")).toContain("Reading page");
  await expect.poll(() => window.texts(".reading-ahead")).toEqual([]);

  await window.ask(QUESTION);
  await window.outcome();
  await window.press("Details");
  const facts = (await window.text(".facts dl div")).replaceAll(",", "");
  const tokens = (name: string) => Number(new RegExp(`${name}(\\d+)`).exec(facts)?.[1]);
  expect(tokens("Prompt")).toBeGreaterThan(1500);
  expect(tokens("Prompt") - tokens("Already read")).toBeLessThan(200);
  await window.browser.keys(Key.Escape);

  expect(engines()).toHaveLength(1);
  await window.invoke("set_settings", { settings: { idle_seconds: 1 } });
  await expect.poll(engines).toEqual([]);
  expect(await window.text(".status-resting")).toBe("Resting");
  await window.ask("Where are bicycles kept?");
  expect(await window.outcome()).toMatch(/done|cut/);
  expect(await window.texts(".reply")).toHaveLength(2);
  // Once it rests again, nothing is still being saved.
  await expect.poll(engines).toEqual([]);

  await window.press("Settings");
  expect(await window.text(".setting [role='status']")).toMatch(/^\d+ MB kept now$/);
  await window.press("Clear");
  await expect.poll(() => window.text(".setting [role='status']")).toBe("Nothing is kept now");

  await (await window.find(".setting select")).selectByVisibleText("2 GB");
  await expect.poll(() => window.invoke("get_settings")).toMatchObject({ cache_quota_bytes: 2e9 });
});

test("Lock blanks the window before work has stopped, ends the model and leaves nothing behind", async () => {
  const window = await openWith(LEASE);
  await window.press("New chat");
  await window.ask(LONG_TASK);
  await window.firstWord();
  const signal = (name: string) => engines().map((pid) => process.kill(pid, name));
  // A worker that stands still can't be stopped, and so holds the lock up.
  expect(signal("SIGSTOP")).toHaveLength(1);
  await window.browser.execute(() => void Object.assign(globalThis, { leftOver: true }));

  await window.press("Lock");
  expect(await window.text(".gate h1")).toBe("Carrel is locked");
  expect(await window.text("body")).not.toMatch(/lease|lighthouse/i);
  await audit(window, "locking");
  expect(signal("SIGCONT")).toHaveLength(1);
  await window.find(".gate input");
  expect(await window.browser.execute(() => "leftOver" in globalThis)).toBe(false);
  await expect.poll(engines).toEqual([]);

  await window.unlock();
  expect(await window.text(".question")).toBe(LONG_TASK);
  expect(await window.outcome()).toBe("stopped");
});
