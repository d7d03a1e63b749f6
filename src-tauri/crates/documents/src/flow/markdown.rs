//! Markdown, as it reads when it is displayed.

use carrel_text::Standing;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::{
    html,
    outline::{Kind, Outline, Traits},
};
use crate::extract::Reading;

pub(super) fn read(text: &str, outline: &mut Outline, reading: &mut Reading) {
    for (index, page) in text.split('\u{c}').enumerate() {
        if index > 0 {
            outline.start_section();
        }
        read_page(page, html::Walk::new(&mut |_| None, outline, reading));
    }
}

/// Its text goes by way of `page`, since the HTML among it can strike, raise or hide that.
fn read_page(text: &str, mut page: html::Walk) {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    // The next number of each open list, or `None` for bullets.
    let mut lists: Vec<Option<u64>> = Vec::new();
    let (mut verbatim, mut is_header) = (false, false);
    let mut markup = String::new();
    for (event, source) in Parser::new_ext(text, options).into_offset_iter() {
        match event {
            Event::Start(Tag::Heading { level, .. }) => {
                page.outline.start(Kind::Heading(level as u8))
            }
            // One tilde more often means "about", or parts the ends of a range.
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough)
                if !text[source.start..].starts_with("~~") =>
            {
                page.outline.text("~")
            }
            Event::Start(Tag::Strikethrough) => {
                page.outline.set_standing(Some(Standing::Struck));
            }
            Event::End(TagEnd::Strikethrough) => drop(page.outline.set_standing(None)),
            Event::Start(Tag::List(first)) => lists.push(first),
            Event::End(TagEnd::List(_)) => drop(lists.pop()),
            Event::Start(Tag::Item) => match lists.last_mut() {
                Some(Some(number)) => {
                    page.outline.start_item(&format!("{number}."));
                    *number += 1;
                }
                _ => page.outline.start_item("•"),
            },
            Event::Start(Tag::CodeBlock(_) | Tag::MetadataBlock(_)) => {
                page.outline.part();
                page.outline.set_kind(Kind::Code);
                verbatim = true;
            }
            Event::End(TagEnd::CodeBlock | TagEnd::MetadataBlock(_)) => {
                page.outline.end();
                verbatim = false;
            }
            Event::Start(Tag::FootnoteDefinition(name)) => {
                page.outline.start_item(&format!("[{name}]"))
            }
            Event::FootnoteReference(name) => page.outline.text(&format!("[{name}]")),
            Event::Start(Tag::Table(_)) => page.outline.start_table(),
            Event::Start(Tag::TableHead) => is_header = true,
            Event::Start(Tag::TableRow) => is_header = false,
            Event::Start(Tag::TableCell) => {
                page.outline.start_cell_with(Traits { is_header, ..Traits::default() });
            }
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => page.outline.end_row(),
            Event::End(TagEnd::Table) => page.outline.end_table(),
            Event::Start(Tag::Paragraph) => page.outline.part(),
            Event::End(
                TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item | TagEnd::TableCell,
            ) => page.end_paragraph(),
            Event::Start(Tag::Image { dest_url, .. }) => page.picture(&dest_url, [None; 2]),
            Event::Text(text) | Event::Code(text) => page.text(&text, verbatim),
            Event::SoftBreak => page.outline.text(" "),
            Event::HardBreak => page.outline.line_break(),
            Event::InlineHtml(tag) if tag.starts_with("<br") => page.outline.line_break(),
            Event::InlineHtml(tag) if html::is_inline_tag(&tag) || page.in_equation() => {
                page.feed(&tag)
            }
            // In prose, `<name>` is more often a placeholder than a tag.
            Event::InlineHtml(tag) => page.text(&tag, false),
            Event::Html(line) => markup.push_str(&line),
            Event::End(TagEnd::HtmlBlock) => {
                page.feed(&std::mem::take(&mut markup));
                page.outline.part();
            }
            _ => {}
        }
    }
    page.finish();
}
