import type { Parent, Root } from "mdast";

/** In text that was not written as Markdown, these would hide words or turn a paragraph into code. */
const ACCIDENTS = ["codeIndented", "definition", "gfmFootnoteDefinition"];

/** A remark plugin for the user's own text, which keeps all its words and its own numbering. */
export function remarkAsWritten(this: { data(): object }) {
  const data: { micromarkExtensions?: object[] } = this.data();
  (data.micromarkExtensions ??= []).push({ disable: { null: ACCIDENTS } });
  return (tree: Root, file: { toString(): string }) => keepNumbers(tree, file.toString());
}

/** Markdown counts on from a list's first number, so paragraphs 3 and 7 would show as 3 and 4. */
function keepNumbers(parent: Parent, source: string) {
  for (const node of parent.children) {
    if (node.type === "listItem") {
      const value = /^\d+/.exec(source.slice(node.position?.start.offset))?.[0];
      if (value) node.data = { hProperties: { value } };
    }
    if ("children" in node) keepNumbers(node, source);
  }
}
