import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import type { Citation, Mark, Message } from "../ipc/bindings";
import { CitedText } from "./CitedText";

const cut = { start: false, end: false };
const cite = (place: string) =>
  ({ document: "d", file: "a.pdf", place, quote: "", cut, doubtful: [] as string[] }) as Citation;

function render(verdict: Mark["verdict"], more: Partial<Mark> = {}): string {
  const mark: Mark = {
    offset: 4,
    citations: [0],
    verdict,
    label: "LABEL",
    explanation: "EXPLANATION",
    doubts: [],
    ...more,
  };
  const message: Partial<Message> = {
    text: "Yes. Next",
    coverage: [],
    citations: [cite("p. 1"), cite("p. 2")],
    wording: {
      marks: [mark],
      tally: null,
      outcome: null,
      can_go_on: false,
      coverage: [],
      copy: "",
    },
  };
  return renderToStaticMarkup(<CitedText message={message as Message} />);
}

const seen = (html: string) =>
  html
    .replace(/<[^>]*>/g, "|")
    .replace(/[|\s]+/g, " ")
    .trim();

test.each<[Mark["verdict"], Partial<Mark>, string]>([
  ["supported", { citations: [0, 1] }, "Yes. p. 1 p. 2 Next"],
  [null, {}, "Yes. p. 1 Next"],
  ["unsure", {}, "Yes. LABEL p. 1 Next"],
  ["contradicted", { doubts: ["one", "two"] }, "Yes. LABEL p. 1 one; two Next"],
  ["no_source", { citations: [], doubts: ["one"] }, "Yes. LABEL Next"],
])(
  "a claim that is %s shows core's words, and a screen reader hears its label",
  (verdict, more, words) => {
    const html = render(verdict, more);
    expect(seen(html)).toBe(words);
    expect(html).toContain('aria-label="LABEL"');
  },
);

test("each verdict has an icon of its own", () => {
  const verdicts = ["supported", "words_found", "unsure", "contradicted", "no_source"] as const;
  const icons = verdicts.map((verdict) => /<svg.*?<\/svg>/.exec(render(verdict))?.[0]);
  expect(new Set(icons).size).toBe(verdicts.length);
});

test("markup in a doubt stays text", () => {
  expect(render("contradicted", { doubts: ["<b>*5*</b>"] })).toContain("&lt;b&gt;*5*&lt;/b&gt;");
});
