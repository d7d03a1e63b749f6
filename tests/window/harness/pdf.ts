import { PDFDocument } from "pdf-lib";

/** A PDF with a page for each list of lines. */
export async function pdf(pages: string[][]): Promise<Uint8Array> {
  const document = await PDFDocument.create();
  for (const lines of pages) {
    document
      .addPage([612, 792])
      .drawText(lines.join("\n"), { x: 72, y: 700, size: 12, lineHeight: 20 });
  }
  return document.save();
}

export const LEASE = [
  ["Lease of the Harbour Street bakery", "The landlord repairs the roof and the outer walls."],
  ["The tenant may end the lease with ninety days of written notice."],
  ["Bicycles are kept in the yard behind the building."],
];

/** It echoes page 2, so that even a tiny model's answer has words from there. */
export const QUESTION = "May the tenant end the lease with ninety days of written notice?";

/** About someone whom the lease doesn't name. */
export const TOMAS = "When may Tomas end the lease?";

/** Keeps a model writing for long enough to be interrupted. */
export const LONG_TASK = "Write a very long story about a lighthouse keeper, in twenty chapters.";
