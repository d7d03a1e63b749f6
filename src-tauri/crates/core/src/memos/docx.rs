//! A memo as a Word document. It uses Word's own styles, so that a firm's template restyles it.

use std::io::Cursor;

use carrel_error::{Error, Result};
use docx_rs::{
    AbstractNumbering, BreakType, Docx, Footnote, IndentLevel, Level, LevelJc, LevelText,
    LineSpacing, NumberFormat, Numbering, NumberingId, Paragraph, Run, RunFonts, SpecialIndentType,
    Start, Style, StyleType, Table, TableCell, TableCellMargins, TableRow, VertAlignType,
    WidthType,
};

use crate::api::{Memo, MemoBlock, MemoLook, MemoRole, MemoSpan};

/// In twentieths of a point: between the page's margins, and of an indent.
const WIDTH: usize = 8500;
const INDENT: i32 = 480;
/// The library keeps 1 for a list of its own.
const BULLETS: usize = 2;
const GREY: &str = "595959";

pub(super) fn write(memo: &Memo) -> Result<Vec<u8>> {
    let bullet = Level::new(
        0,
        Start::new(1),
        NumberFormat::new("bullet"),
        LevelText::new("•"),
        LevelJc::new("left"),
    )
    .indent(Some(INDENT), Some(SpecialIndentType::Hanging(INDENT / 2)), None, None);
    let mut docx = (styles().into_iter().fold(Docx::new(), Docx::add_style))
        .default_fonts(RunFonts::new().ascii("Calibri").hi_ansi("Calibri"))
        .default_size(22)
        .add_abstract_numbering(AbstractNumbering::new(BULLETS).add_level(bullet))
        .add_numbering(Numbering::new(BULLETS, BULLETS))
        .add_paragraph(paragraph(memo, &[MemoLook::Plain.of(&memo.title)]).style("Title"));
    for block in &memo.blocks {
        docx = match block {
            MemoBlock::Table { rows } => docx.add_table(table(memo, rows)),
            MemoBlock::Text { role, spans } => {
                let own = paragraph(memo, spans);
                docx.add_paragraph(match role {
                    MemoRole::Heading => own.style("Heading1").keep_next(true),
                    MemoRole::Subheading => own.style("Heading2").keep_next(true),
                    MemoRole::Paragraph => own.style("BodyText"),
                    MemoRole::Item => own
                        .style("BodyText")
                        .numbering(NumberingId::new(BULLETS), IndentLevel::new(0)),
                    MemoRole::Quote => own.style("Quote"),
                    MemoRole::Aside => own.style("Aside"),
                })
            }
        };
    }
    let (mut parts, mut file) = (docx.build(), Cursor::new(Vec::new()));
    // The library has no element for a footnote's own number, so a carriage return holds its place.
    let footnotes = String::from_utf8_lossy(&parts.footnotes);
    parts.footnotes = footnotes.replace("<w:cr />", "<w:footnoteRef />").into_bytes();
    parts.pack(&mut file).map_err(Error::failed)?;
    Ok(file.into_inner())
}

/// Sizes are in half points.
fn styles() -> [Style; 9] {
    let style = |id: &str, name: &str, size, [before, after]: [u32; 2]| {
        let spacing = LineSpacing::new().before(before).after(after);
        Style::new(id, StyleType::Paragraph).name(name).size(size).line_spacing(spacing)
    };
    let mut raised =
        Style::new("FootnoteReference", StyleType::Character).name("footnote reference");
    raised.run_property = raised.run_property.vert_align(VertAlignType::SuperScript);
    [
        style("Title", "Title", 40, [0, 240]).bold(),
        style("Heading1", "heading 1", 26, [300, 100]).bold().outline_lvl(0),
        style("Heading2", "heading 2", 22, [240, 80]).bold().outline_lvl(1),
        style("BodyText", "Body Text", 22, [0, 120]),
        style("Quote", "Quote", 22, [120, 120]).italic().indent(
            Some(INDENT),
            None,
            Some(INDENT),
            None,
        ),
        style("Aside", "Aside", 18, [0, 120]).color(GREY),
        style("TableText", "Table Text", 20, [40, 40]),
        style("FootnoteText", "footnote text", 17, [0, 40]),
        raised,
    ]
}

fn table(memo: &Memo, rows: &[Vec<Vec<MemoSpan>>]) -> Table {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0).max(1);
    let row = |(at, cells): (usize, &Vec<Vec<MemoSpan>>)| {
        let cell = |spans: &Vec<MemoSpan>| {
            let text = paragraph(memo, spans).style(if at == 0 { "Aside" } else { "TableText" });
            TableCell::new()
                .width(WIDTH / columns, WidthType::Dxa)
                .add_paragraph(text.keep_next(at == 0))
        };
        TableRow::new(cells.iter().map(cell).collect())
    };
    Table::new(rows.iter().enumerate().map(row).collect())
        .width(WIDTH, WidthType::Dxa)
        .set_grid(vec![WIDTH / columns; columns])
        .margins(TableCellMargins::new().margin(20, 100, 20, 100))
}

fn paragraph(memo: &Memo, spans: &[MemoSpan]) -> Paragraph {
    let run = |span: &MemoSpan| match span {
        MemoSpan::Words { text, look } => match look {
            MemoLook::Plain => words(text),
            MemoLook::Bold => words(text).bold(),
            MemoLook::Italic => words(text).italic(),
            MemoLook::Removed => words(text).strike().color("A8362A"),
            MemoLook::Added => words(text).underline("single").color("1A4F3E"),
        },
        MemoSpan::Footnote { index } => {
            let text = Paragraph::new()
                .style("FootnoteText")
                .add_run(Run::new().style("FootnoteReference").add_carriage_return())
                .add_run(words(&format!(" {}", memo.footnotes[*index])));
            Run::new().add_footnote_reference(Footnote { id: index + 1, content: vec![text] })
        }
    };
    let mut paragraph = spans.iter().map(run).fold(Paragraph::new(), Paragraph::add_run);
    let first_letter = spans.iter().find_map(|span| match span {
        MemoSpan::Words { text, .. } => text.chars().find(|c| c.is_alphabetic()),
        MemoSpan::Footnote { .. } => None,
    });
    // Hebrew, Arabic and their neighbours run from the right.
    if first_letter.is_some_and(|it| ('\u{590}'..='\u{8ff}').contains(&it)) {
        paragraph.property = paragraph.property.bidi(true);
    }
    paragraph
}

/// Without the characters that XML can't hold.
fn words(text: &str) -> Run {
    let is_unfit = |c: char| c.is_control() || c == '\u{fffe}' || c == '\u{ffff}';
    let add = |run: Run, (at, line): (usize, &str)| {
        let run = if at > 0 { run.add_break(BreakType::TextWrapping) } else { run };
        run.add_text(line.replace(is_unfit, " "))
    };
    text.split('\n').enumerate().fold(Run::new(), add)
}
