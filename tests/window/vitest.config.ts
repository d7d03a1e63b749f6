import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    // The windows share one display, and so one keyboard focus.
    fileParallelism: false,
    testTimeout: 300_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 60_000, interval: 200 } },
  },
});
