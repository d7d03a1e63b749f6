import { expect, test } from "vitest";
import type { Document } from "../ipc/bindings";
import { listed, type Listing } from "./listing";

const documents = [
  { file: "Lease 10.pdf", format: "pdf", pages: 3, other_names: [] },
  { file: "lease 9.docx", format: "docx", pages: 1, other_names: [] },
  { file: "scan.pdf", format: "pdf", pages: 7, other_names: ["old lease.pdf"] },
] as unknown as Document[];

const names = (listing: Partial<Listing>) =>
  listed(documents, { filter: "", format: "", order: "Name", ...listing }).map(({ file }) => file);

test("names sort as people count, and any name or the format narrows the list", () => {
  expect(names({})).toEqual(["lease 9.docx", "Lease 10.pdf", "scan.pdf"]);
  expect(names({ filter: "LEASE old" })).toEqual(["scan.pdf"]);
  expect(names({ format: "pdf", order: "Longest" })).toEqual(["scan.pdf", "Lease 10.pdf"]);
});
