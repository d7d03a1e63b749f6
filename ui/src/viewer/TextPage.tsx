import { EyeOff, Paperclip } from "lucide-react";
import { memo } from "react";
import { Blocks, type Highlighted } from "../blocks/Blocks";
import { hasStanding } from "../blocks/standing";
import { Note } from "../controls/Note";
import { isNumbered } from "../documents/describe";
import { TableMenu } from "./TableMenu";
import { UnreadNote } from "./UnreadNote";
import { unmarked, usePage, type PageProps } from "./usePage";

/** A section, slide, sheet or attachment in the reading view. */
export const TextPage = memo(function TextPage(props: PageProps) {
  const { document, page, label, attached, height, passage, sought } = props;
  const { view, quoted, matches, notes, error } = usePage(props);
  if (error) return <Note tone="error">{error}</Note>;
  if (view?.kind !== "text") return <div style={{ height }} aria-busy />;

  const { blocks, highlight } = view;
  const marks = matches.map(({ range }, index): Highlighted => {
    const current = sought === index;
    return { ...range, look: current ? "match-current" : "match", sought: current };
  });
  if (quoted && highlight)
    marks.unshift({ ...highlight, look: "passage", sought: sought === "passage" });
  marks.unshift(
    ...notes.map(({ place, comment }) => ({
      ...place.range,
      look: "noted",
      sought: false,
      title: comment,
    })),
  );

  return (
    <div className="page-text">
      {attached && (
        <p className="page-caption page-attachment">
          <Paperclip aria-label="Attachment" />
          <span className="truncate">{label}</span>
          <span className="page-rule" />
        </p>
      )}
      {!attached && isNumbered(document) && (
        <p className="page-caption">
          <span className="page-rule" />
          <span>
            {document.page_noun} {page}
          </span>
        </p>
      )}
      {quoted && !highlight && <Note>{unmarked(passage)}</Note>}
      <UnreadNote document={document} page={page} />
      {hasStanding(blocks, "hidden") && (
        <p className="page-legend">
          <EyeOff aria-hidden />
          Text in a dashed box is hidden in the file, so answers leave it out.
        </p>
      )}
      <Blocks
        blocks={blocks}
        marks={marks}
        aboveTable={(index) => <TableMenu {...{ document, page, index }} />}
      />
    </div>
  );
});
