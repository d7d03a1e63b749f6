import { expect, test } from "vitest";
import { groupByDay } from "./days";

test("chats are grouped by the local day, not by spans of 24 hours", () => {
  const times = [
    "2026-03-11T00:05",
    "2026-03-10T23:55",
    "2026-03-10T00:01",
    "2026-03-06T12:00",
    "2026-03-04T12:00",
    "2025-03-04T12:00",
  ];
  const entries = times.map((id) => ({
    id,
    title: "",
    pinned: false,
    collection: null,
    updated_at: Date.parse(id) / 1000,
  }));
  const groups = groupByDay(entries, new Date("2026-03-11T00:10"));
  expect(groups.map(([day, chats]) => [day, chats.length])).toEqual([
    ["Today", 1],
    ["Yesterday", 2],
    ["Friday", 1],
    ["March 4", 1],
    ["March 4, 2025", 1],
  ]);
});
