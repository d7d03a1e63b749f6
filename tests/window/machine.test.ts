import { mkdirSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Key } from "webdriverio";
import { listen } from "./harness/loopback";
import { Machine, requiredPath } from "./harness/machine";
import { LONG_TASK } from "./harness/pdf";
import { Window } from "./harness/window";

const LARGER = "smollm2-135m-f16";

test("as the machine heats and cools, the window shows a reply slow, fall back, pause and go on", async () => {
  const machine = new Machine([LARGER]);
  machine.heatTo(45);
  await machine.run("models", "use", LARGER);
  const window = await Window.open(machine);
  await window.setUp();

  await window.press("Heat: Cool, 45 °C");
  await window.choose("Most memory for Carrel", "2 GB");
  await window.press("Close");
  const shows = async (word: string, notice: string) => {
    await expect.poll(() => window.texts(".status-restraint")).toEqual([word]);
    await expect.poll(() => window.text(".reply .note")).toContain(notice);
  };

  machine.heatTo(85);
  await window.find(".status-restraint");
  await window.ask(LONG_TASK);
  await shows("Slowed", "is warm");
  await window.browser.keys([Key.Control, "."]);
  await window.outcome();
  machine.heatTo(97);
  await expect.poll(() => window.invoke("status")).toMatchObject({ restraint: { cause: "hot" } });
  await window.press("Retry");
  await shows("Smaller model", "a smaller model has taken over");
  machine.heatTo(104);
  await shows("Paused", "has paused");

  await window.press("Paused");
  expect(await window.text(".chart:nth-child(2)")).toBe("HeatToo hot, 104 °C");
  expect(await window.text(".readings")).toContain("Batteryunavailable");
  await window.press("Carry on anyway");
  await window.press("Obey them again");
  await window.press("Close");
  machine.heatTo(45);
  await window.gone(".status-restraint");
  await window.browser.keys([Key.Control, "."]);
  expect(await window.outcome()).toMatch(/stopped|done|cut/);
  expect(await window.text(".reply .coverage")).toContain("so smollm2-135m wrote");
});

test("the library uses another program's model, checks it, and downloads nothing while offline", async () => {
  const hub = createServer((_, response) => response.writeHead(403).end());
  onTestFinished(() => void hub.close());
  const host = `127.0.0.1:${await listen(hub)}`;
  const machine = new Machine();
  machine.env.HF_ENDPOINT = `http://${host}`;
  const folder = join(machine.home, ".lmstudio/models/someone/tiny");
  mkdirSync(folder, { recursive: true });
  symlinkSync(
    join(requiredPath("CARREL_MODELS"), "smollm2-135m/llama/model.gguf"),
    join(folder, "tiny.gguf"),
  );
  const window = await Window.open(machine);
  await window.setUp();

  await window.command("models");
  expect(await window.text(".model-fit")).toContain("Fits this computer");
  await window.press("Use tiny");
  await expect.poll(() => window.text(".status-model")).toBe("tiny");
  await window.press("Options for tiny");
  await window.press("Check its files");
  await window.find("//*[.='tiny is intact.']");
  const download = async () => (await window.find(".model-download:enabled")).click();
  await download();
  expect(await window.text(".dialog [role='alert']")).toContain("The hub refused");
  await window.press("Done");

  await window.press("Connections");
  expect(await window.text(".connections tbody")).toContain(`${host}A download`);
  await (await window.find(".dialog [role='switch']")).click();
  await window.press("Close");
  await window.command("models");
  await download();
  await expect.poll(() => window.text(".dialog [role='alert']")).toContain("Carrel is offline");
});
