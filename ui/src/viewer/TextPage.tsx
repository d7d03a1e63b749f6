import { memo } from "react";
import { Blocks, type Highlighted } from "../blocks/Blocks";
import { Note } from "../controls/Note";
import { isNumbered } from "../documents/describe";
import { unmarked, UNREADABLE, usePage, type PageProps } from "./usePage";

/** A section, slide or sheet in the reading view. */
export const TextPage = memo(function TextPage(props: PageProps) {
  const { document, page, height, passage, sought } = props;
  const { view, quoted, matches, error } = usePage(props);
  if (error) return <Note tone="error">{error}</Note>;
  if (view?.kind !== "text") return <div style={{ height }} aria-busy />;

  const { blocks, highlight } = view;
  const marks = matches.map(({ range }, index): Highlighted => {
    const current = sought === index;
    return { ...range, look: current ? "match-current" : "match", sought: current };
  });
  if (quoted && highlight)
    marks.unshift({ ...highlight, look: "passage", sought: sought === "passage" });

  return (
    <div className="page-text">
      {isNumbered(document) && (
        <p className="page-caption">
          <span className="page-rule" />
          <span>
            {document.page_noun} {page}
          </span>
        </p>
      )}
      {quoted && !highlight && <Note>{unmarked(passage)}</Note>}
      {document.unreadable.includes(page) && <Note tone="warning">{UNREADABLE}</Note>}
      <Blocks blocks={blocks} marks={marks} />
    </div>
  );
});
