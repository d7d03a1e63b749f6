import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** How many files run at once. */
const LANES = Math.min(Number(process.env.CARREL_LANES ?? 4), availableParallelism());

export default defineConfig({
  test: {
    maxWorkers: LANES,
    env: { CARREL_LANES: `${LANES}` },
    setupFiles: "harness/lane.ts",
    testTimeout: 480_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 120_000, interval: 100 } },
  },
});
