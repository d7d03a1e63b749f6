import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished } from "vitest";
import { Key, remote } from "webdriverio";
import { closeWindowsOf } from "./close";
import { pickFile, printToFile, windowOf } from "./desktop";
import { dropOn } from "./drop";
import { listen } from "./loopback";
import { PASSPHRASE, requiredPath, type Machine } from "./machine";
import { children, descendants, isRunning } from "./processes";

declare global {
  const __TAURI_INTERNALS__: { invoke: (command: string, args: object) => Promise<unknown> };
}

const PATIENCE_MS = 120_000;

async function freePort(): Promise<number> {
  const server = createServer();
  const port = await listen(server);
  await once(server.close(), "close");
  return port;
}

async function startDriver(machine: Machine) {
  const port = await freePort();
  const driver = spawn("WebKitWebDriver", [`--port=${port}`, "--host=127.0.0.1"], {
    // Tauri lets its webview be driven only with this.
    env: { ...machine.env, TAURI_WEBVIEW_AUTOMATION: "true" },
    cwd: machine.home,
    stdio: ["ignore", "ignore", "inherit"],
    detached: true,
  });
  await once(driver, "spawn");
  const { pid } = driver;
  if (pid === undefined) throw new Error("WebKitWebDriver did not start.");
  // It leads a process group, which holds whatever a failed test left running.
  onTestFinished(() => {
    process.kill(-pid, "SIGKILL");
  });
  await expect.poll(async () => (await fetch(`http://127.0.0.1:${port}/status`)).ok).toBe(true);
  return { pid, port };
}

/** The running app, and what a user does with it. */
export class Window {
  private constructor(
    readonly browser: WebdriverIO.Browser,
    private readonly pid: number,
  ) {}

  static async open(machine: Machine, files: string[] = []): Promise<Window> {
    const driver = await startDriver(machine);
    const capabilities = {
      "webkitgtk:browserOptions": { binary: requiredPath("CARREL_BIN"), args: files },
      "wdio:enforceWebDriverClassic": true,
    };
    const browser = await remote({
      hostname: "127.0.0.1",
      port: driver.port,
      logLevel: "silent",
      connectionRetryCount: 0,
      waitforTimeout: PATIENCE_MS,
      waitforInterval: 50,
      capabilities,
    });
    const [app] = children(driver.pid);
    if (app === undefined) throw new Error("The app is not running.");
    return new Window(browser, app);
  }

  /** Goes through the first start, as far as the recovery code. */
  async start(button = "Start") {
    await this.fill("Passphrase", PASSPHRASE);
    await this.fill("Once more", PASSPHRASE);
    await this.press(button);
  }

  /** Goes through the first start, and gives the recovery code. */
  async setUp(): Promise<string> {
    await this.start();
    const code = await this.keepCode();
    await this.find("textarea");
    return code;
  }

  /** Says that the recovery code on screen is saved, and gives it. */
  async keepCode(): Promise<string> {
    const code = await this.text(".recovery code");
    await this.press("I have saved it");
    await this.gone(".recovery");
    return code;
  }

  async unlock(secret = PASSPHRASE) {
    await this.fill("Passphrase", secret);
    await this.browser.keys(Key.Enter);
  }

  async ask(question: string) {
    await (await this.find(".composer textarea")).setValue(question);
    await this.find("[aria-label='Send']:enabled");
    await this.browser.keys(Key.Enter);
    await this.find(`//*[@class='question'][.=${JSON.stringify(question)}]`);
  }

  /** Waits until the reply being written has some words, and gives the first. */
  async firstWord(): Promise<string> {
    return /\p{L}+/u.exec(await this.text(".reply[aria-busy] .markdown"))?.[0] ?? this.firstWord();
  }

  /** Waits for the reply to end, and tells how it did. */
  async outcome(): Promise<string | null> {
    await this.find("[aria-label='Send']");
    return (await this.find(".reply:last-of-type")).getAttribute("data-state");
  }

  async find(selector: string) {
    // The driver fails if an element is replaced while it looks, and `waitUntil` then looks again.
    return this.browser.waitUntil(
      async () => {
        const element = await this.browser.$(selector).getElement();
        return (await element.isExisting()) && element;
      },
      { timeoutMsg: `${selector} did not appear` },
    );
  }

  /** WebDriver's own search fails on an element that goes while it is being found. */
  async gone(selector: string) {
    const patience = { timeout: PATIENCE_MS, interval: 50 };
    await expect.poll(() => this.texts(selector), patience).toEqual([]);
  }

  /** The text of each match, now. */
  texts(selector: string): Promise<string[]> {
    return this.browser.execute(
      (css) => Array.from(document.querySelectorAll(css), (element) => element.textContent),
      selector,
    );
  }

  async text(selector: string): Promise<string> {
    await this.find(selector);
    return (await this.texts(selector)).join("\n");
  }

  /** Clicks the last enabled button or menu item of that name, which is a dialog's if one is open. */
  async press(name: string) {
    const named = `normalize-space()="${name}" or @aria-label="${name}"`;
    const control = await this.find(
      `(//*[self::button[not(@disabled)] or @role="menuitem"][${named}])[last()]`,
    );
    await control.moveTo();
    await control.click();
  }

  async fill(label: string, value: string) {
    const input = await this.find(`//input[@id=//label[.="${label}"]/@for]`);
    await input.click();
    await this.browser.keys([Key.Control, "a"]);
    await this.browser.keys(Key.Backspace);
    await input.addValue(value);
  }

  /** Calls core as the UI would, for what no control offers, such as a wait of one second. */
  invoke(command: string, args: object = {}): Promise<unknown> {
    return this.browser.execute(
      (name, given) => __TAURI_INTERNALS__.invoke(name, given),
      command,
      args,
    );
  }

  /** The first chat's id, by which commands name it. */
  async chatId(): Promise<string> {
    const [{ id }] = (await this.invoke("list_chats")) as [{ id: string }];
    return id;
  }

  async choose(label: string, option: string) {
    await (await this.find(`//select[@id=//label[.="${label}"]/@for]`)).selectByVisibleText(option);
  }

  /** Runs a command from the palette. */
  async command(name: string) {
    await this.browser.keys([Key.Control, "k"]);
    await (await this.find(".palette input")).addValue(name);
    await this.browser.keys(Key.Enter);
    await this.gone(".palette");
  }

  /** Chooses a path in the desktop's file picker of that title. */
  pick(title: string, path: string) {
    return pickFile(this.pid, title, path);
  }

  print() {
    return printToFile(this.pid);
  }

  /** Drops a file on the window, and gives what the window said while it hovered. */
  async drop(path: string): Promise<string> {
    let said = "";
    const window = Number(await windowOf(this.pid, "^Carrel$"));
    await dropOn(window, path, async () => (said = await this.text(".drop-overlay")));
    return said;
  }

  close() {
    return this.end(() => closeWindowsOf(this.pid));
  }

  kill() {
    return this.end(() => process.kill(this.pid, "SIGKILL"));
  }

  /** However the app ends, its workers and its webview must end too. */
  private async end(how: () => unknown) {
    const family = [this.pid, ...descendants(this.pid)];
    await how();
    await expect.poll(() => family.filter(isRunning)).toEqual([]);
  }
}
