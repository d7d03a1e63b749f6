import { readdirSync, readFileSync } from "node:fs";

/** A file of /proc, which is empty if its process has just ended. */
function read(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    return "";
  }
}

/** A zombie has ended: only its parent hasn't heard. */
export const isRunning = (pid: number) => /^State:\s+[^Z\s]/m.test(read(`${pid}/status`));

export function children(parent: number): number[] {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name) && read(`${name}/status`).includes(`\nPPid:\t${parent}\n`))
    .map(Number);
}

export const descendants = (pid: number): number[] =>
  children(pid).flatMap((child) => [child, ...descendants(child)]);
