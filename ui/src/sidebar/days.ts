import type { ChatEntry } from "../ipc/bindings";

const DAY_MS = 86_400_000;

/** Groups chats, which come newest first, under the local day of their last change, below the pinned ones. */
export function groupByDay(entries: ChatEntry[], now: Date): [string, ChatEntry[]][] {
  const groups = new Map<string, ChatEntry[]>();
  for (const entry of entries.toSorted((a, b) => Number(b.pinned) - Number(a.pinned))) {
    const day = entry.pinned ? "Pinned" : nameDay(new Date(entry.updated_at * 1000), now);
    groups.set(day, [...(groups.get(day) ?? []), entry]);
  }
  return [...groups];
}

const dayNumber = (date: Date) =>
  Date.UTC(date.getFullYear(), date.getMonth(), date.getDate()) / DAY_MS;

function nameDay(date: Date, now: Date): string {
  const age = dayNumber(now) - dayNumber(date);
  if (age <= 0) return "Today";
  if (age === 1) return "Yesterday";
  if (age < 7) return date.toLocaleDateString("en", { weekday: "long" });
  const year = date.getFullYear() === now.getFullYear() ? undefined : "numeric";
  return date.toLocaleDateString("en", { day: "numeric", month: "long", year });
}
