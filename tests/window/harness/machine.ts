import { execFile } from "node:child_process";
import {
  renameSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";

export const PASSPHRASE = "a quiet desk by the window";
const MODELS = ["smollm2-135m", ".search"];

/** A path from the environment. A relative one starts where npm was run. */
export function requiredPath(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`Set ${name}: see ui/README.md.`);
  return resolve(process.env.INIT_CWD ?? ".", value);
}

/** A user's account that has a model and has never run Carrel. It is deleted after the test. */
export class Machine {
  readonly env: NodeJS.ProcessEnv;
  /** Holds every folder that the app and its webview are told about. */
  readonly home: string;
  private readonly root = mkdtempSync(join(tmpdir(), "carrel-"));

  /** `more` names other models of the test folder. */
  constructor(more: string[] = []) {
    onTestFinished(() => rmSync(this.root, { recursive: true, force: true, maxRetries: 5 }));
    this.home = this.folder("home");
    const models = this.folder("home/models");
    for (const name of [...MODELS, ...more])
      symlinkSync(join(requiredPath("CARREL_MODELS"), name), join(models, name));
    const { PATH, DISPLAY, LD_LIBRARY_PATH } = process.env;
    this.env = {
      ...{ PATH, DISPLAY, LD_LIBRARY_PATH },
      LANG: "C.UTF-8",
      HOME: this.home,
      CARREL_HOME: join(this.home, "carrel"),
      CARREL_MODELS: models,
      CARREL_SENSORS: this.folder("sensors"),
      TMPDIR: this.folder("home/tmp"),
      XDG_CACHE_HOME: this.folder("home/cache"),
      XDG_CONFIG_HOME: this.folder("home/config"),
      XDG_DATA_HOME: this.folder("home/data"),
      XDG_STATE_HOME: this.folder("home/state"),
      XDG_RUNTIME_DIR: this.folder("home/run"),
      // No session bus, so no keychain: the developer's own is never touched.
      DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(this.root, "no-bus")}`,
      NO_AT_BRIDGE: "1",
      // Xvfb has no GPU, and compositing in software would take a core from the model.
      WEBKIT_DISABLE_COMPOSITING_MODE: "1",
      GTK_PRINT_BACKENDS: "file",
      GSETTINGS_BACKEND: "memory",
    };
  }

  /** Changes a file of the recorded sensor tree, in one step. */
  record(file: string, reading: string) {
    const [path, next] = [join(this.root, "sensors", file), join(this.root, "reading")];
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(next, reading);
    renameSync(next, path);
  }

  heatTo(celsius: number) {
    this.record("sys/class/hwmon/hwmon0/temp1_crit", "105000");
    this.record("sys/class/hwmon/hwmon0/temp1_input", `${celsius}000`);
    this.record("sys/class/hwmon/hwmon0/name", "coretemp");
  }

  /** Runs the command line on this account, and gives what it prints. */
  run(...words: string[]): Promise<string> {
    return this.runWith(PASSPHRASE, ...words);
  }

  /** The same, with another passphrase or a recovery code. */
  async runWith(secret: string, ...words: string[]): Promise<string> {
    const env = { ...this.env, CARREL_PASSPHRASE: secret };
    return (await promisify(execFile)(requiredPath("CARREL_BIN"), words, { env })).stdout;
  }

  /** Where one of the user's own files goes, outside `home`. */
  pathOf(name: string): string {
    return join(this.folder("documents"), name);
  }

  /** Saves one of the user's own files, and gives its path. */
  save(name: string, content: Uint8Array | string): string {
    const path = this.pathOf(name);
    writeFileSync(path, content);
    return path;
  }

  /** The paths under `home` whose name or content holds `text`, as UTF-8 or UTF-16. */
  traces(text: string): string[] {
    const forms = [text, text.toLowerCase()].flatMap((form) => [
      Buffer.from(form),
      Buffer.from(form, "utf16le"),
      Buffer.from(form, "utf16le").swap16(),
    ]);
    const holds = (bytes: Buffer) => forms.some((form) => bytes.includes(form));
    const search = (folder: string): string[] =>
      readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
        const path = join(folder, entry.name);
        if (holds(Buffer.from(entry.name))) return [path];
        if (entry.isDirectory()) return search(path);
        return entry.isFile() && holds(readFileSync(path)) ? [path] : [];
      });
    return search(this.home);
  }

  private folder(name: string): string {
    const path = join(this.root, name);
    mkdirSync(path, { recursive: true, mode: 0o700 });
    return path;
  }
}
