import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished } from "vitest";
import { Key, remote } from "webdriverio";
import { closeWindowsOf } from "./close";
import { listen } from "./loopback";
import { PASSPHRASE, requiredPath, type Machine } from "./machine";
import { children, descendants, isRunning } from "./processes";

declare global {
  const __TAURI_INTERNALS__: { invoke: (command: string, args: object) => Promise<unknown> };
}

const PATIENCE_MS = 120_000;

async function freePorts(): Promise<number[]> {
  const servers = [createServer(), createServer()];
  const ports = await Promise.all(servers.map(listen));
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

async function startDriver(machine: Machine) {
  const [port = 0, nativePort = 0] = await freePorts();
  const driver = spawn("tauri-driver", ["--port", `${port}`, "--native-port", `${nativePort}`], {
    env: machine.env,
    cwd: machine.home,
    stdio: ["ignore", "ignore", "inherit"],
    detached: true,
  });
  await once(driver, "spawn");
  const { pid } = driver;
  if (pid === undefined) throw new Error("tauri-driver did not start.");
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
      "tauri:options": { application: requiredPath("CARREL_BIN"), args: files },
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
    // tauri-driver starts WebKitWebDriver, which starts the app.
    const [app] = children(driver.pid).flatMap(children);
    if (app === undefined) throw new Error("The app is not running.");
    return new Window(browser, app);
  }

  /** Goes through the first start, and gives the recovery code. */
  async setUp(): Promise<string> {
    await this.fill("Passphrase", PASSPHRASE);
    await this.fill("Once more", PASSPHRASE);
    await this.press("Start");
    const code = await this.text("[aria-label='Recovery code'] code");
    await this.press("I have saved it");
    await this.find("textarea");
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
    await this.browser.$(selector).waitForExist();
    return this.browser.$(selector).getElement();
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

  async choose(label: string, option: string) {
    await (await this.find(`//select[@id=//label[.="${label}"]/@for]`)).selectByVisibleText(option);
  }

  /** Runs a command from the palette. */
  async command(name: string) {
    await this.browser.keys([Key.Control, "k"]);
    await (await this.find(".palette input")).addValue(name);
    await this.browser.keys(Key.Enter);
    await this.browser.$(".palette").waitForExist({ reverse: true });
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
