//! Blocks to sections, which stand in for pages in citations.

use super::outline::{Block, Kind};
use crate::{DocumentError, Layout, Limit, Page, Source, limits::MAX_PAGES};

/// In characters: about a printed page.
const SECTION: usize = 3000;
/// A slide or a sheet is one section, so that its number is the user's own, unless it is huge.
const PART: usize = 12_000;
const LONGEST_HEADING: usize = 250;
const LONGEST_LABEL: usize = 80;
const LONGEST_REPEATED_HEADER: usize = 600;

pub(super) fn cut(blocks: Vec<Block>) -> Result<Vec<Page>, DocumentError> {
    let mut sections = Sections::default();
    for block in blocks {
        sections.add(block);
        Limit::Pages.check(sections.done.len() < MAX_PAGES)?;
    }
    sections.close();
    if sections.done.is_empty() {
        sections.keep_if_empty = true;
        sections.close();
    }
    Ok(sections.done)
}

#[derive(Default)]
struct Sections {
    done: Vec<Page>,
    text: String,
    characters: usize,
    label: Option<String>,
    last_kind: Kind,
    has_body: bool,
    has_picture: bool,
    in_part: bool,
    keep_if_empty: bool,
    header: Option<String>,
}

impl Sections {
    fn add(&mut self, Block { kind, text }: Block) {
        match kind {
            Kind::Picture => self.has_picture = true,
            Kind::Break | Kind::Part => {
                self.close();
                self.in_part = kind == Kind::Part;
                self.keep_if_empty = self.in_part;
                self.header = None;
                if !text.is_empty() {
                    self.label = Some(label(&text));
                }
            }
            // Contracts give whole clauses a heading's style, to have them numbered.
            Kind::Heading if text.len() > LONGEST_HEADING => self.add_text(Kind::Paragraph, &text),
            Kind::Heading if !self.in_part => {
                // A few words before the first heading are the title, not a section.
                if self.has_body && (self.label.is_some() || self.characters > LONGEST_LABEL) {
                    self.close();
                }
                self.label = Some(label(&text));
                self.add_text(kind, &text);
            }
            _ => self.add_text(kind, &text),
        }
    }

    fn add_text(&mut self, kind: Kind, text: &str) {
        let size = if self.in_part { PART } else { SECTION };
        if kind != Kind::Row {
            self.header = None;
        }
        for piece in pieces(text, size) {
            let characters = piece.chars().count();
            if self.characters + characters > size && (self.has_body || self.characters > size) {
                self.close();
                if let Some(header) = self.header.clone() {
                    self.append(Kind::HeaderRow, &header);
                }
            }
            self.append(kind, piece);
            self.has_body |= kind != Kind::Heading;
        }
        if kind == Kind::HeaderRow && text.len() <= LONGEST_REPEATED_HEADER {
            self.header = Some(text.to_owned());
        }
    }

    fn append(&mut self, kind: Kind, text: &str) {
        self.text.push_str(match (self.last_kind, kind) {
            _ if self.text.is_empty() => "",
            (Kind::Item, Kind::Item) | (Kind::HeaderRow | Kind::Row, Kind::Row) => "\n",
            _ => "\n\n",
        });
        self.text.push_str(text);
        self.characters += text.chars().count() + 1;
        self.last_kind = kind;
    }

    fn close(&mut self) {
        if self.text.is_empty() && !self.keep_if_empty {
            return;
        }
        let source = match (self.text.is_empty(), self.has_picture) {
            (false, _) => Source::Text,
            (true, true) => Source::Unreadable,
            (true, false) => Source::Blank,
        };
        let (number, text) = (self.done.len() as u32 + 1, std::mem::take(&mut self.text));
        self.done.push(Page {
            number,
            label: self.label.clone(),
            text,
            source,
            layout: Layout::default(),
        });
        (self.characters, self.has_body, self.has_picture, self.keep_if_empty) =
            (0, false, false, false);
    }
}

fn label(heading: &str) -> String {
    let heading = heading.split_whitespace().collect::<Vec<_>>().join(" ");
    match heading.char_indices().nth(LONGEST_LABEL) {
        Some((end, _)) => format!("{}…", heading[..end].trim_end()),
        None => heading,
    }
}

/// Cuts a block that is longer than a section: at a line's end, or a sentence's, or a word's.
fn pieces(mut rest: &str, size: usize) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = rest.char_indices().nth(size).map_or(rest.len(), |(limit, _)| {
            let after = |stop: &&str| rest[..limit].rfind(stop).map(|at| at + stop.len());
            ["\n", ". ", "。", " "]
                .iter()
                .filter_map(after)
                .find(|&end| end > limit / 2)
                .unwrap_or(limit)
        });
        let piece;
        (piece, rest) = rest.split_at(end);
        (!piece.is_empty()).then(|| piece.trim_end())
    })
    .filter(|piece| !piece.is_empty())
}
