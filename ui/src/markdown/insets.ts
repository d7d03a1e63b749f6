import type { Node, Parent, Root, RootContent, Text } from "mdast";

declare module "mdast" {
  interface Slot extends Node {
    type: "slot";
  }
  interface RootContentMap {
    slot: Slot;
  }
}

const SPANS = new Set(["emphasis", "strong", "delete"]);
const LINKS = new Set(["link", "linkReference"]);

/**
 * A remark plugin that puts `<slot name="N">` at the Nth of `offsets`, which ascend, into the
 * source. It works on the parsed tree: a marker in the source could change how that parses.
 */
export function remarkSlots(offsets: number[]) {
  return (tree: Root, file: { toString(): string }) => {
    const source = file.toString();
    // From the last, so that a text that was split still starts where it did.
    for (const [index, offset] of [...offsets.entries()].reverse()) {
      const data = { hName: "slot", hProperties: { name: String(index) } };
      insert(tree, { type: "slot", data }, offset, source);
    }
  };
}

function insert(parent: Parent, slot: RootContent, offset: number, source: string) {
  const index = parent.children.findLastIndex((node) => start(node) < offset);
  const child = parent.children[index];
  if (!child) {
    parent.children.push(slot);
  } else if (child.type === "text" && offset < end(child)) {
    const length = renderedLength(source.slice(start(child), offset), child.value);
    const rest: Text = { type: "text", value: child.value.slice(length) };
    child.value = child.value.slice(0, length);
    parent.children.splice(index + 1, 0, slot, rest);
  } else if ("children" in child && holds(child, offset)) {
    insert(child, slot, offset, source);
  } else {
    parent.children.splice(index + 1, 0, slot);
  }
}

// Nodes made here, and a few that GFM makes, have no position.
const start = (node: Node) => node.position?.start.offset ?? Infinity;
const end = (node: Node) => node.position?.end.offset ?? Infinity;

/** A slot never goes inside a link, and goes inside bold or italic text only if that goes on. */
function holds(node: Parent, offset: number) {
  return !LINKS.has(node.type) && (!SPANS.has(node.type) || offset < end(node));
}

/** How much of `value` comes from `source`, which also has escapes, entities and indents. */
function renderedLength(source: string, value: string): number {
  let length = 0;
  for (const [piece] of source.matchAll(/&#?\w+;|./gsu)) {
    if (value.startsWith(piece, length)) length += piece.length;
    else if (piece.startsWith("&")) length += (value.codePointAt(length) ?? 0) > 0xffff ? 2 : 1;
  }
  return length;
}
