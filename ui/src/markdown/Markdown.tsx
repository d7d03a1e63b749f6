import { createContext, memo, use, type ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { remarkAsWritten } from "./asWritten";
import { remarkSlots } from "./insets";
import { Link } from "./Link";
import "./markdown.css";

/** Something to show at an offset into the Markdown source. */
export interface Inset {
  offset: number;
  content: ReactNode;
}

const Insets = createContext<Inset[]>([]);

function Slot({ name }: { name?: string }) {
  return use(Insets)[Number(name)]?.content;
}

// A document can tell the model what to write, so nothing here may fetch or navigate.
const COMPONENTS: Components = {
  slot: Slot,
  a: ({ href, children }) => <Link url={href ?? ""}>{children}</Link>,
  img: ({ alt }) => <span className="no-image">[image not shown{alt && `: ${alt}`}]</span>,
  table: ({ children }) => (
    <div className="table">
      <table dir="auto">{children}</table>
    </div>
  ),
};

/** Raw HTML shows as text. There is no math, and "~$5 to ~$9" is not struck out. */
export const Markdown = memo(function Markdown({
  text,
  insets = [],
  asWritten = false,
}: {
  text: string;
  insets?: Inset[];
  /** For text that may not have been meant as Markdown. */
  asWritten?: boolean;
}) {
  return (
    <div className="markdown" dir="auto">
      <Insets value={insets}>
        <ReactMarkdown
          components={COMPONENTS}
          remarkPlugins={[
            [remarkGfm, { singleTilde: false }],
            ...(asWritten ? [remarkAsWritten] : []),
            [remarkSlots, insets.map(({ offset }) => offset)],
          ]}
        >
          {text}
        </ReactMarkdown>
      </Insets>
    </div>
  );
});
