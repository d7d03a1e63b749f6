//! Glyphs on a page to reading text.
//!
//! The order in which a page draws its text is trusted first, because it gets columns right more
//! often than geometry does. Geometry then parts words, cells and paragraphs, and corrects the
//! order only where it is plainly wrong. Distances are in ems, the size of the type.
//!
//! A page goes through `fragments`, `order`, `rows`, `blocks` and `paragraphs`. `furniture` and
//! `hyphens` need the whole document, so text is written only when every page has been laid out.

mod blocks;
mod fragments;
mod furniture;
mod glyph;
mod hyphens;
mod order;
mod paragraphs;
mod rows;
mod words;
pub(crate) mod writing;

use std::collections::BTreeMap;

use glyph::Frame;
pub(crate) use glyph::Glyph;
use hyphens::Vocabulary;

use crate::{Layout, Page, Source, layout::Place};

/// What stands between a word and the one before it.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Joint {
    None,
    Space,
    /// The printed line ended and the sentence did not.
    Wrap,
    Cell,
    Line,
    Paragraph,
}

struct Token {
    text: String,
    /// Left, top, right and bottom on the page, in points.
    edges: [f32; 4],
    joint: Joint,
    starts_line: bool,
}

/// A printed line, or a table's row.
struct Line {
    tokens: Vec<Token>,
    is_furniture: bool,
}

/// A page that has been laid out and not yet written.
pub(crate) struct Sheet {
    size: (f32, f32),
    lines: Vec<Line>,
    source: Source,
    pub label: Option<String>,
}

impl Sheet {
    pub fn new(size: (f32, f32), source: Source, glyphs: Vec<Glyph>) -> Self {
        let mut directions = BTreeMap::<i16, Vec<Glyph>>::new();
        for glyph in glyphs {
            directions.entry(glyph.angle).or_default().push(glyph);
        }
        // The main text comes before stamps, watermarks and the labels of axes.
        let mut directions: Vec<_> = directions.into_iter().collect();
        directions.sort_by_key(|(_, glyphs)| std::cmp::Reverse(glyphs.len()));

        let mut lines = Vec::new();
        for (angle, glyphs) in directions {
            let right_to_left = writing::mostly_right_to_left(glyphs.iter().map(|g| &*g.text));
            let frame = Frame { angle, right_to_left };
            let rows = rows::assemble(order::correct(fragments::gather(glyphs, frame)));
            lines.extend(paragraphs::join(blocks::arrange(rows), frame));
        }
        Self { size, lines, source, label: None }
    }

    pub fn without_text(size: (f32, f32), source: Source) -> Self {
        Self { size, lines: Vec::new(), source, label: None }
    }

    fn write(self, number: u32, vocabulary: &Vocabulary) -> Page {
        let mut text = String::new();
        let mut layout = Layout::of_size(self.size);
        let mut tokens = self
            .lines
            .iter()
            .flat_map(|line| line.tokens.iter().map(|token| (token, line.is_furniture)))
            .peekable();
        while let Some((token, is_furniture)) = tokens.next() {
            let (word, gap) = match tokens.peek() {
                None => (&*token.text, ""),
                Some((_, next_is_furniture)) if *next_is_furniture != is_furniture => {
                    (&*token.text, "\n\n")
                }
                Some((next, _)) => match next.joint {
                    Joint::None => (&*token.text, ""),
                    Joint::Space => (&*token.text, " "),
                    Joint::Wrap => vocabulary.wrap(&token.text, &next.text),
                    Joint::Cell => (&*token.text, " | "),
                    Joint::Line => (&*token.text, "\n"),
                    Joint::Paragraph => (&*token.text, "\n\n"),
                },
            };
            let start = text.len();
            text.extend(word.split(writing::SOFT_HYPHEN));
            let place = Place { starts_line: token.starts_line, is_furniture };
            layout.push(start..text.len(), token.edges, place);
            text.push_str(gap);
        }
        let lost = text.is_empty() && self.source != Source::Blank;
        let source = if lost { Source::Unreadable } else { self.source };
        Page { number, label: self.label, text, source, layout }
    }
}

/// Writes the pages of one document.
pub(crate) fn write(mut sheets: Vec<Sheet>) -> Vec<Page> {
    furniture::mark(&mut sheets);
    let vocabulary = Vocabulary::of(&sheets);
    (1..).zip(sheets).map(|(number, sheet)| sheet.write(number, &vocabulary)).collect()
}

#[cfg(test)]
mod tests;
