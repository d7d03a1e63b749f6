//! Markdown, as it reads when it is displayed.

use carrel_text::Standing;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::outline::{Kind, Outline, Traits};

pub(super) fn read(text: &str, outline: &mut Outline) {
    for (index, page) in text.split('\u{c}').enumerate() {
        if index > 0 {
            outline.start_section();
        }
        read_page(page, outline);
    }
}

fn read_page(text: &str, outline: &mut Outline) {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    // The next number of each open list, or `None` for bullets.
    let mut lists: Vec<Option<u64>> = Vec::new();
    let (mut verbatim, mut is_header) = (false, false);
    let mut html = String::new();
    for (event, source) in Parser::new_ext(text, options).into_offset_iter() {
        match event {
            Event::Start(Tag::Heading { level, .. }) => outline.start(Kind::Heading(level as u8)),
            // One tilde more often means "about", or parts the ends of a range.
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough)
                if !text[source.start..].starts_with("~~") =>
            {
                outline.text("~")
            }
            Event::Start(Tag::Strikethrough) => drop(outline.set_standing(Some(Standing::Struck))),
            Event::End(TagEnd::Strikethrough) => drop(outline.set_standing(None)),
            Event::Start(Tag::List(first)) => lists.push(first),
            Event::End(TagEnd::List(_)) => drop(lists.pop()),
            Event::Start(Tag::Item) => match lists.last_mut() {
                Some(Some(number)) => {
                    outline.start_item(&format!("{number}."));
                    *number += 1;
                }
                _ => outline.start_item("•"),
            },
            Event::Start(Tag::CodeBlock(_) | Tag::MetadataBlock(_)) => {
                outline.part();
                outline.set_kind(Kind::Code);
                verbatim = true;
            }
            Event::End(TagEnd::CodeBlock | TagEnd::MetadataBlock(_)) => {
                outline.end();
                verbatim = false;
            }
            Event::Start(Tag::FootnoteDefinition(name)) => outline.start_item(&format!("[{name}]")),
            Event::FootnoteReference(name) => outline.text(&format!("[{name}]")),
            Event::Start(Tag::Table(_)) => outline.start_table(),
            Event::Start(Tag::TableHead) => is_header = true,
            Event::Start(Tag::TableRow) => is_header = false,
            Event::Start(Tag::TableCell) => {
                outline.start_cell_with(Traits { is_header, ..Traits::default() });
            }
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => outline.end_row(),
            Event::End(TagEnd::Table) => outline.end_table(),
            Event::Start(Tag::Paragraph) => outline.part(),
            Event::End(TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item) => outline.end(),
            Event::Text(text) if verbatim => outline.verbatim(&text),
            Event::Text(text) | Event::Code(text) => outline.text(&text),
            Event::SoftBreak => outline.text(" "),
            Event::HardBreak => outline.line_break(),
            Event::InlineHtml(tag) if tag.starts_with("<br") => outline.line_break(),
            // In prose, `<name>` is more often a placeholder than a tag.
            Event::InlineHtml(tag) if !super::html::is_inline_tag(&tag) => outline.text(&tag),
            Event::Html(line) => html.push_str(&line),
            Event::End(TagEnd::HtmlBlock) => super::html::read(&std::mem::take(&mut html), outline),
            _ => {}
        }
    }
}
