import type { Document } from "../ipc/bindings";

const byName = new Intl.Collator("en", { numeric: true });

const ORDERS = {
  Name: (a, b) => byName.compare(a.file, b.file),
  Newest: (a, b) => b.added_at - a.added_at,
  Longest: (a, b) => b.pages - a.pages,
  Largest: (a, b) => b.bytes - a.bytes,
} satisfies Record<string, (a: Document, b: Document) => number>;

export type Order = keyof typeof ORDERS;

export const ORDER_NAMES = Object.keys(ORDERS) as Order[];

export interface Listing {
  /** Words that a name must have. */
  filter: string;
  /** Empty for any. */
  format: string;
  order: Order;
}

export function listed(documents: Document[], { filter, format, order }: Listing): Document[] {
  const words = filter.toLowerCase().split(/\s+/);
  const isWanted = (document: Document) => {
    const names = [document.file, ...document.other_names].join(" ").toLowerCase();
    return (!format || document.format === format) && words.every((word) => names.includes(word));
  };
  return documents.filter(isWanted).sort(ORDERS[order]);
}
