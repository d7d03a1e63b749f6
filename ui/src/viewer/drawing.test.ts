import { expect, test, vi } from "vitest";
import { drawInTurn } from "./drawing";

test("pages are drawn two at a time, the nearest first, and not once withdrawn", async () => {
  vi.useFakeTimers();
  const begun: number[] = [];
  const ask = (distance: number) =>
    drawInTurn({
      distance: () => distance,
      draw: () => {
        begun.push(distance);
        return new Promise((resolve) => setTimeout(resolve, 100));
      },
    });
  const [withdraw] = [3, 4, 1, 2].map(ask);

  await vi.advanceTimersByTimeAsync(50);
  expect(begun).toEqual([1, 2]);
  withdraw?.();
  await vi.runAllTimersAsync();
  expect(begun).toEqual([1, 2, 4]);
  vi.useRealTimers();
});
