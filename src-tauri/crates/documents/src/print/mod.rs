//! Glyphs on a page to reading text.
//!
//! The order in which a page draws its text is trusted first, because it gets columns right more
//! often than geometry does. Geometry then parts words, cells and paragraphs, and corrects the
//! order only where it is plainly wrong. Distances are in ems, the size of the type.
//!
//! A page goes through `fragments`, `line_numbers`, `gaps`, `order`, `rows`, `merged`, `blocks` and
//! `paragraphs`. `furniture`, `old_pages` and `hyphens` need the whole document, so `sheet` writes
//! the text only when every page has been laid out. `structure` then tells its blocks, and `columns`
//! aligns them.

mod blocks;
mod columns;
mod fragments;
mod furniture;
mod gaps;
mod glyph;
mod hyphens;
mod line_numbers;
mod marks;
mod merged;
mod old_pages;
mod order;
mod paragraphs;
mod rows;
mod sheet;
mod structure;
mod words;
pub(crate) mod writing;

use std::collections::BTreeMap;

use carrel_text::Standing;
use glyph::Frame;
pub(crate) use glyph::Glyph;
use hyphens::Vocabulary;

use crate::{Page, Source, shape::columns::Extent};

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
    standing: Option<Standing>,
    line: Option<u32>,
}

/// A reviewer's note on a page.
pub(crate) struct Comment {
    /// Says that it is one, and whose.
    pub marker: String,
    pub text: String,
    pub edges: [f32; 4],
}

/// A printed line, or a table's row.
struct Line {
    /// Never empty.
    tokens: Vec<Token>,
    /// Of each cell, in the direction of reading.
    extents: Vec<Extent>,
    size: f32,
    is_furniture: bool,
}

/// A page that has been laid out and not yet written.
pub(crate) struct Sheet {
    size: (f32, f32),
    lines: Vec<Line>,
    source: Source,
    pub label: Option<String>,
    pub comments: Vec<Comment>,
    pub is_partial: bool,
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
            let fragments = gaps::correct(line_numbers::take(fragments::gather(glyphs, frame)));
            let mut rows = rows::assemble(order::correct(fragments));
            merged::share(&mut rows);
            lines.extend(paragraphs::join(blocks::arrange(rows), frame));
        }
        Self { lines, ..Self::without_text(size, source) }
    }

    pub fn without_text(size: (f32, f32), source: Source) -> Self {
        Self {
            size,
            lines: Vec::new(),
            source,
            label: None,
            comments: Vec::new(),
            is_partial: false,
        }
    }

    pub fn text_bytes(&self) -> usize {
        self.lines.iter().flat_map(|line| &line.tokens).map(|token| token.text.len() + 1).sum()
    }
}

/// Writes the pages of one document.
pub(crate) fn write(mut sheets: Vec<Sheet>) -> Vec<Page> {
    furniture::mark(&mut sheets);
    old_pages::mark(&mut sheets);
    let vocabulary = Vocabulary::of(&sheets);
    let (body, _) = sheet::body_size(sheets.iter().flat_map(|sheet| &sheet.lines));
    let mut open_table = None;
    let write = |(number, it)| sheet::write(it, number, &vocabulary, body, &mut open_table);
    (1..).zip(sheets).map(write).collect()
}

#[cfg(test)]
mod tests;
