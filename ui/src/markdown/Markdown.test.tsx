import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { outsideAddress } from "./Link";
import { Markdown } from "./Markdown";

/** Renders `marked` with an inset, shown as "§", wherever it has one. */
function render(marked: string): string {
  const insets = [...marked.matchAll(/§/g)].map(({ index }, before) => ({
    offset: index - before,
    content: "§",
  }));
  return renderToStaticMarkup(
    <Markdown text={marked.replaceAll("§", "")} insets={insets} />,
  ).replace(/^<div[^>]*>|<\/div>$|\n/g, "");
}

test.each([
  ["One.§ Two.§ Three.", "<p>One.§ Two.§ Three.</p>"],
  ["**One.**§ Two.", "<p><strong>One.</strong>§ Two.</p>"],
  ["**One.§ Two.**§", "<p><strong>One.§ Two.</strong>§</p>"],
  ["- One.§\n- Two.§", "<ul><li>One.§</li><li>Two.§</li></ul>"],
  ["> One\n> more.§ Two.", "<blockquote><p>Onemore.§ Two.</p></blockquote>"],
  ["2 \\* 3 &amp;a &copy; 😀.§ Two.", "<p>2 * 3 &amp;a © 😀.§ Two.</p>"],
  ["Use `a.§ b` now.", "<p>Use <code>a. b</code>§ now.</p>"],
  ["```\ncode§\n```", "<pre><code>code</code></pre>§"],
  ["租期两年。§租金不变。§", "<p>租期两年。§租金不变。§</p>"],
])("an inset lands where its claim ends in %j", (marked, html) => {
  expect(render(marked)).toBe(html);
});

test("an inset after a table's row lands in its last cell", () => {
  expect(render("| a | b |\n|---|---|\n| 1 | 2 |§")).toContain("<td>2§</td>");
});

test("an inset never lands inside a link", () => {
  expect(render("[One.§ Two](https://example.com)")).toContain("One. Two</span>§");
});

test("insets leave the text as it was, wherever they fall", () => {
  const source =
    "# Rent\n\nIt is **$5 _a_ day** &amp; \\*due\\*\n  at `noon`, www.example.com.\n\n1. [a](x)\n\n|a|\n|-|\n|b|";
  const words = (html: string) => html.replace(/<[^>]*>|§/g, "");
  for (let at = 0; at <= source.length; at++) {
    const html = render(`${source.slice(0, at)}§${source.slice(at)}`);
    expect(html.match(/§/g)).toHaveLength(1);
    expect(words(html)).toBe(words(render(source)));
  }
});

test.each([
  "It costs $5 and then $10.",
  "From $$5 to $$9.",
  "About ~$5 to ~$9, or $5~$9 and $1~$2.",
])("money is untouched in %j", (text) => {
  expect(render(text)).toBe(`<p>${text}</p>`);
});

test.each([
  "![chart](https://example.com/a.png)",
  "![chart][a]\n\n[a]: https://example.com/a.png",
  '<img src="https://example.com/a.png">',
  '<iframe src="https://example.com"></iframe>',
  "[site](https://example.com) and https://example.com",
])("nothing in %j can fetch or navigate", (text) => {
  expect(render(text)).not.toMatch(/<(a|img|iframe|link)\b/);
});

test("only web and mail addresses open, with a look-alike host spelled out", () => {
  expect(["javascript:alert(1)", "file:///notes.txt", "#top"].map(outsideAddress)).toEqual([
    null,
    null,
    null,
  ]);
  expect(outsideAddress("https://exаmple.com")).toMatch(/^https:\/\/xn--/);
});

test("the user's own text keeps its numbering, its indented paragraphs and its notes", () => {
  const text = "    Indented.\n\n3. Three\n7. Seven\n\n[1]: Smith\n\n[^2]: Jones";
  expect(renderToStaticMarkup(<Markdown asWritten text={text} />).replaceAll("\n", "")).toContain(
    '<p>Indented.</p><ol start="3"><li value="3">Three</li><li value="7">Seven</li></ol>' +
      "<p>[1]: Smith</p><p>[^2]: Jones</p>",
  );
});
