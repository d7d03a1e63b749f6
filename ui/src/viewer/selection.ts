/** Carrel's own words among the document's, and what the document no longer holds. */
const NO_TEXT = "button, .page-caption, .page-legend, .note, .unseen, [data-change='deleted']";

/** The marks that keep a model from taking such words for live. */
const MARKS = [
  ["[data-standing='struck'], [data-struck]", "[struck out: ", "] "],
  ["[data-standing='hidden']", "[hidden: ", "] "],
] as const;

/** The words of a selection, as they go into a question. */
export function selectedWords(range: Range): string {
  const { commonAncestorContainer: around } = range;
  const inner = around instanceof Element ? around : around.parentElement;
  const parent = inner?.closest("[data-standing]") ?? inner;
  // A selection that lies within one element has none of that element's markup.
  const copy = document.createElement("div");
  const shell = parent ? copy.appendChild(parent.cloneNode(false)) : copy;
  shell.appendChild(range.cloneContents());

  for (const other of copy.querySelectorAll(NO_TEXT)) other.remove();
  for (const block of copy.querySelectorAll(".block, th, td")) block.append(" ");
  for (const [selector, open, close] of MARKS)
    for (const words of copy.querySelectorAll(selector))
      words.textContent = `${open}${words.textContent.trim()}${close}`;
  return copy.textContent.replace(/\s+/g, " ").trim();
}
