import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect } from "vitest";

const xdotool = async (...words: string[]) => (await promisify(execFile)("xdotool", words)).stdout;

/** The id of the process's window whose title matches, if one shows. */
const shown = (pid: number, title: string) =>
  xdotool("search", "--all", "--onlyvisible", "--pid", `${pid}`, "--name", title).then(
    (ids) => ids.split("\n")[0],
    () => undefined,
  );

export async function windowOf(pid: number, title: string): Promise<string> {
  await expect.poll(() => shown(pid, title), { message: title }).toBeDefined();
  return (await shown(pid, title)) ?? "";
}

/**
 * Sends keys to one of the desktop's own dialogs, which WebDriver can't see, and waits until it
 * has closed. Xvfb has no window manager to move the focus there and back.
 */
async function answer(pid: number, title: string, commands: string[], button: string) {
  await xdotool("windowfocus", "--sync", await windowOf(pid, title), ...commands);
  // The button is disabled until GTK has looked at the choice.
  const press = () => xdotool("key", button).then(() => shown(pid, title));
  await expect.poll(press, { message: title }).toBeUndefined();
  await xdotool("windowfocus", "--sync", await windowOf(pid, "^Carrel$"));
}

export function pickFile(pid: number, title: string, path: string) {
  const button = title.startsWith("Save") ? "alt+s" : "alt+o";
  return answer(pid, title, ["key", "ctrl+l", "ctrl+a", "type", path], button);
}

/** The only printer that a test's account has writes `output.pdf` in its home. */
export const printToFile = (pid: number) =>
  answer(pid, "^Print$", ["key", "Tab", "space"], "alt+p");
