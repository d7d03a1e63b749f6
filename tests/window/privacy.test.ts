import { existsSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { listen } from "./harness/loopback";
import { Machine } from "./harness/machine";
import { LEASE, LONG_TASK, pdf, QUESTION } from "./harness/pdf";
import { Window } from "./harness/window";

// One word that stemming leaves alone, so that a leaked search index would hold it too.
const MARKER = "Zqxmarkwv7391";

/** Puts the marker in three files' names, one of which fails, their text, a question, a search and the viewer. */
async function plantMarker(machine: Machine): Promise<Window> {
  const window = await Window.open(machine, [
    machine.save(`${MARKER}.pdf`, await pdf([[`The code word is ${MARKER}.`], ...LEASE])),
    machine.save(`${MARKER}.txt`, `The other code word is ${MARKER}.`),
    machine.save(`${MARKER}-cut.pdf`, "%PDF-1.7"),
  ]);
  await window.setUp();
  await expect.poll(() => window.texts(".chip[data-state='ready']")).toHaveLength(2);
  expect(await window.text("[role='alert']")).toContain(`${MARKER}-cut.pdf was not added`);
  await window.ask(`${MARKER}: ${QUESTION}`);
  expect(await window.outcome()).toMatch(/done|cut/);

  await (await window.find("[role='search'] input")).setValue(MARKER);
  await (await window.find("//*[@class='hit'][contains(., '.pdf')]")).click();
  await window.find(".viewer img");
  expect(existsSync(join(machine.home, "carrel", "vault.db"))).toBe(true);
  return window;
}

test("the search for traces finds a name, and text in each encoding", () => {
  const machine = new Machine();
  const files = {
    [MARKER]: Buffer.of(),
    "cache/8": Buffer.from(MARKER),
    "tmp/16": Buffer.from(MARKER, "utf16le"),
  };
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(machine.home, name), bytes);
  expect(machine.traces(MARKER)).toHaveLength(3);
});

test("no file holds a document's name, its text or a chat after a normal exit", async () => {
  const machine = new Machine();
  const window = await plantMarker(machine);
  expect(machine.traces(MARKER)).toEqual([]);
  await window.close();
  expect(machine.traces(MARKER)).toEqual([]);
});

test("nor after kill -9 in the middle of an answer, whose question is kept", async () => {
  const machine = new Machine();
  let window = await plantMarker(machine);
  const question = `${LONG_TASK} Call her ${MARKER}.`;
  await window.press("New chat");
  await window.ask(question);
  await window.firstWord();
  await window.kill();
  expect(machine.traces(MARKER)).toEqual([]);

  window = await Window.open(machine);
  await window.unlock();
  await (await window.find("[aria-label='Today'] .row-main")).click();
  expect(await window.text(".question")).toBe(question);
  expect(await window.text(".reply")).toContain("not finished");
});

test("an image or a link in a reply calls no server", async () => {
  let connections = 0;
  const server = createServer((socket) => {
    connections++;
    socket.destroy();
  });
  const address = `http://127.0.0.1:${await listen(server)}`;
  onTestFinished(() => {
    server.close();
  });
  const window = await Window.open(new Machine());
  await window.setUp();

  // A tiny model can't be made to write these, so they join the real reply on its way in.
  const markdown = `![chart](${address}/a.png) <img src="${address}/b.png"> [site](${address}/c)\n\n`;
  await window.browser.execute((extra) => {
    Response.prototype.json = async function (this: Response) {
      return JSON.parse(await this.text(), (_, value: { role?: string; text: string } | null) =>
        value?.role === "assistant" ? { ...value, text: extra + value.text } : value,
      ) as unknown;
    };
  }, markdown);
  await window.ask(`Say hello. ![question](${address}/d.png)`);
  await window.outcome();
  expect(await window.text(".markdown")).toContain("[image not shown: chart] <img src=");

  await (await window.find(".markdown [role='link']")).click();
  expect(await window.text("[role='dialog'] .address")).toBe(`${address}/c`);
  await window.press("Cancel");

  // Should an image ever be rendered, the content security policy is the second guard.
  const refusedBy = await window.browser.execute(
    (source) =>
      new Promise<string>((resolve) => {
        document.addEventListener("securitypolicyviolation", (event) =>
          resolve(event.effectiveDirective),
        );
        document.body.append(Object.assign(new Image(), { src: source }));
      }),
    `${address}/e.png`,
  );
  expect(refusedBy).toBe("img-src");
  await window.close();
  expect(connections).toBe(0);
});
