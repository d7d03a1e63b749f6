import { rmSync, symlinkSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { audit } from "./harness/audit";
import { listen } from "./harness/loopback";
import { Machine, requiredPath } from "./harness/machine";
import { Window } from "./harness/window";

const FALLBACK = "SmolLM2-1.7B";
const PIECE = 400;

interface Asked {
  path: string;
  /** The byte from which the file is wanted. */
  from: number;
}

/** An account with no model, whose hub answers as `respond` does. */
async function withHub(respond: (response: ServerResponse, asked: Asked[]) => void) {
  const asked: Asked[] = [];
  const hub = createServer(({ url = "", headers }, response) => {
    asked.push({ path: url, from: Number(/\d+/.exec(headers.range ?? "0")?.[0]) });
    respond(response, asked);
  });
  onTestFinished(() => {
    hub.closeAllConnections();
    hub.close();
  });
  const machine = new Machine();
  machine.env.HF_ENDPOINT = `http://127.0.0.1:${await listen(hub)}`;
  rmSync(join(machine.home, "models/smollm2-135m"));
  return { machine, asked };
}

/** Sends the next few bytes of the file, and then nothing. */
function trickle(response: ServerResponse, asked: Asked[]) {
  const from = asked.at(-1)?.from ?? 0;
  if (from > 0) response.writeHead(206, { "Content-Range": `bytes ${from}-/*` });
  response.write(Buffer.alloc(PIECE));
}

async function downloadAndStart(window: Window) {
  await window.start("Download and start");
  await window.find(".recovery");
}

/** Pauses once the disk holds `bytes` of the download. */
async function pauseAt(window: Window, bytes: number) {
  const held = async () => {
    const list = (await window.invoke("list_models")) as { models: { downloaded_bytes: number }[] };
    return Math.max(...list.models.map((model) => model.downloaded_bytes));
  };
  await expect.poll(held).toBe(bytes);
  await window.press("Pause");
  await window.find("//button[.='Resume']");
}

test("a refused model leads to a question, and the fallback is fetched only after a yes", async () => {
  const { machine, asked } = await withHub((response, all) =>
    all.at(-1)?.path.includes(FALLBACK) ? trickle(response, all) : response.writeHead(403).end(),
  );
  const window = await Window.open(machine);
  const question = /^The hub refused Qwen.*\. Download SmolLM2 1\.7B, 3\.4 GB, instead\?/;

  await downloadAndStart(window);
  expect(await window.text(".model-offer")).toMatch(question);
  await audit(window, "refused at first start");
  await window.press("I have saved it");
  expect(await window.text(".chat-footer .model-offer")).toMatch(question);
  await audit(window, "refused in a chat");
  await window.press("Not now");

  await window.press("Choose a model");
  await window.press("Download Qwen3.5 0.8B, 533 MB");
  expect(await window.text(".dialog .model-offer")).toMatch(question);
  await audit(window, "refused in the library");
  expect(asked.map(({ path }) => path.includes("Qwen"))).toEqual([true, true]);

  await window.press("Download SmolLM2 1.7B");
  await expect.poll(() => asked.at(-1)?.path).toContain(FALLBACK);
});

test("a question whose model has gone downloads nothing", async () => {
  const { machine, asked } = await withHub((response) => response.writeHead(403).end());
  const link = join(machine.home, "models/smollm2-135m");
  symlinkSync(join(requiredPath("CARREL_MODELS"), "smollm2-135m"), link);
  const window = await Window.open(machine);
  await window.setUp();
  rmSync(link);

  await (await window.find(".composer textarea")).setValue("Hello?");
  await window.press("Send");
  await window.find("//*[contains(text(), 'No model is installed. Download one')]");
  expect(asked).toEqual([]);
});

test("the first download is resumed where it was paused, after a restart too", async () => {
  const { machine, asked } = await withHub(trickle);
  let window = await Window.open(machine);
  await downloadAndStart(window);
  await pauseAt(window, PIECE);
  await audit(window, "paused at first start");
  await window.press("Resume");
  await window.press("I have saved it");
  await pauseAt(window, 2 * PIECE);
  await audit(window, "paused in a chat");
  await window.close();

  window = await Window.open(machine);
  await window.unlock();
  expect(await window.text(".chat-footer .job-progress")).toMatch(/Qwen.* is paused at 1 KB of/);
  await window.press("Resume");
  await expect.poll(() => asked.map(({ from }) => from)).toEqual([0, PIECE, 2 * PIECE]);
  expect(new Set(asked.map(({ path }) => path)).size).toBe(1);
});

test("a download in 8 bits is resumed in 8 bits, and a busy hub's wait is shown", async () => {
  // Each try reads the config, and then downloads it as the first of the files.
  const { machine, asked } = await withHub((response, all) => {
    if (all.length > 5) response.writeHead(429, { "Retry-After": "280" }).end();
    else if (all.length % 2 === 1) response.end('{"model_type": "llama"}');
    else trickle(response, all);
  });
  const window = await Window.open(machine);
  await window.press("Choose another model");
  await window.press("Options for SmolLM2 135M");
  await window.press("Download and keep in 8 bits");
  await pauseAt(window, PIECE);
  await audit(window, "paused in the library");
  await window.press("Resume");
  await pauseAt(window, 2 * PIECE);
  expect(asked.map(({ from }) => from)).toEqual([0, 0, 0, PIECE]);

  await window.press("Resume, 271 MB left: SmolLM2 135M in 8 bits");
  await expect.poll(() => asked[5]?.from).toBe(2 * PIECE);
  await expect.poll(() => window.text(".dialog .job-progress")).toContain("asked Carrel to wait");
  await audit(window, "waiting in the library");
  await window.press("Pause");
  await window.press("Done");
  expect(await window.text(".gate-form .job-progress")).toContain("135M in 8 bits is paused");
});
