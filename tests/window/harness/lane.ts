// Runs before each file of tests. Files run side by side, so each gets a display, for a keyboard
// focus of its own, and cores: two models that share cores both crawl.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { beforeAll } from "vitest";
function allowedCores(): number[] {
  const list = /Cpus_allowed_list:\s*(\S+)/.exec(readFileSync("/proc/self/status", "utf8"));
  return (list?.[1] ?? "").split(",").flatMap((range) => {
    const [first = 0, last = first] = range.split("-").map(Number);
    return Array.from({ length: last - first + 1 }, (_, at) => first + at);
  });
}

beforeAll(async () => {
  const [lane, lanes] = [Number(process.env.VITEST_POOL_ID) - 1, Number(process.env.CARREL_LANES)];
  const cores = allowedCores().filter((_, at) => at % lanes === lane);
  execFileSync("taskset", ["--all-tasks", "--cpu-list", "--pid", cores.join(), `${process.pid}`]);

  // Left to choose, Xvfb would take the desktop's own number: a network namespace hides its use.
  process.env.DISPLAY = `:${process.pid}`;
  const flags = "-displayfd 1 -screen 0 1440x900x24 -nolisten tcp -noreset".split(" ");
  const display = spawn("Xvfb", [process.env.DISPLAY, ...flags], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  await once(display.stdout, "data");
  return () => display.kill();
});
