import type { Kind } from "../ipc/bindings";

/** Each type of column: its name, and its width in rem, which no cell changes. */
export const KINDS: Record<Kind, { name: string; width: number }> = {
  yes_no: { name: "Yes or no", width: 11 },
  date: { name: "Date", width: 11 },
  amount: { name: "Amount", width: 12 },
  name: { name: "Name", width: 14 },
  choice: { name: "Choice", width: 12 },
  quotation: { name: "Quotation", width: 22 },
  text: { name: "Free text", width: 22 },
};
