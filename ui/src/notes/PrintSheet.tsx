import { useEffect } from "react";
import { createPortal } from "react-dom";
import type { MemoBlock, MemoRole, MemoSpan } from "../ipc/bindings";
import { usePrinted } from "./memos";
import "./print.css";

const TAGS = {
  heading: "h2",
  subheading: "h3",
  paragraph: "p",
  item: "p",
  quote: "blockquote",
  aside: "p",
} as const satisfies Record<MemoRole, string>;

/** What the printer gets in the window's place. A page's foot can't be set, so its sources end it. */
export function PrintSheet() {
  const memo = usePrinted((printed) => printed.memo);
  useEffect(() => () => usePrinted.setState({ memo: null }), []);
  if (!memo) return null;
  return createPortal(
    <div className="print-sheet memo">
      <h1 dir="auto">{memo.title}</h1>
      {memo.blocks.map((block, index) => (
        <Block key={index} block={block} />
      ))}
      <ol>
        {memo.footnotes.map((footnote, index) => (
          <li key={index}>{footnote}</li>
        ))}
      </ol>
    </div>,
    document.body,
  );
}

function Block({ block }: { block: MemoBlock }) {
  if (block.kind === "text") {
    const Tag = TAGS[block.role];
    return (
      <Tag dir="auto" data-role={block.role}>
        <Spans spans={block.spans} />
      </Tag>
    );
  }
  return (
    <table>
      <tbody>
        {block.rows.map((row, index) => (
          <tr key={index}>
            {row.map((spans, column) => (
              <td key={column} dir="auto">
                <Spans spans={spans} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Spans({ spans }: { spans: MemoSpan[] }) {
  return spans.map((span, index) =>
    span.kind === "footnote" ? (
      <sup key={index}>{span.index + 1}</sup>
    ) : (
      <span key={index} data-look={span.look}>
        {span.text}
      </span>
    ),
  );
}
