//! A piece of a document with its own text, before it has a place in a section.

use std::ops::Range;

use carrel_text::{Grid, Stretch};

use crate::Page;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) enum Kind {
    /// Its lines may yet turn out to be titles, clauses or items that were typed.
    #[default]
    Paragraph,
    /// With its level, from 1.
    Heading(u8),
    Item,
    Code,
    Comment,
}

#[derive(Debug)]
pub(super) enum Block {
    /// The first `marker` bytes are a bullet or a number that the format itself gave.
    Text {
        kind: Kind,
        text: Text,
        marker: usize,
    },
    Table(Text, Grid),
    /// Starts a section.
    Break,
    /// Starts a slide or a sheet of this name, which headings don't divide.
    Part(String),
    /// It has no text, but a section that holds one is not blank.
    Picture,
    /// Something that may hold words, and that could not be read.
    Unread,
    /// An attachment's page, which has been read already.
    Page(Box<Page>),
}

impl Block {
    pub fn text(&self) -> Option<&Text> {
        match self {
            Self::Text { text, .. } | Self::Table(text, _) => Some(text),
            _ => None,
        }
    }
}

/// Letters, and which of them are not plainly live.
#[derive(Debug, Default)]
pub(super) struct Text {
    pub letters: String,
    pub stretches: Vec<Stretch>,
}

impl Text {
    pub fn len(&self) -> usize {
        self.letters.len()
    }

    /// Appends some bytes of another text, and gives where they now are.
    pub fn copy(&mut self, from: &Self, bytes: Range<usize>) -> Range<usize> {
        let start = self.len();
        self.letters.push_str(&from.letters[bytes.clone()]);
        let first = from.stretches.partition_point(|it| it.words.end <= bytes.start);
        for stretch in from.stretches[first..].iter().take_while(|it| it.words.start < bytes.end) {
            self.stretches.push(Stretch {
                bytes: moved(&stretch.bytes, &bytes, start),
                words: moved(&stretch.words, &bytes, start),
                standing: stretch.standing,
            });
        }
        start..self.len()
    }

    /// Appends another text with each run of white space as one space.
    pub fn copy_on_one_line(&mut self, from: &Self) {
        let mut done = 0;
        let mut up_to = |end: usize| {
            for c in from.letters[done..end].chars() {
                if !c.is_whitespace() {
                    self.letters.push(c);
                } else if !self.letters.is_empty() && !self.letters.ends_with([' ', '\n']) {
                    self.letters.push(' ');
                }
            }
            done = end;
            self.letters.len()
        };
        for Stretch { bytes, words, standing } in &from.stretches {
            let [a, b, c, d] = [bytes.start, words.start, words.end, bytes.end].map(&mut up_to);
            self.stretches.push(Stretch { bytes: a..d, words: b..c, standing: *standing });
        }
        up_to(from.len());
    }
}

/// Where the part of `range` that is within `copied` stands, once that is copied to `start`.
pub(super) fn moved(range: &Range<usize>, copied: &Range<usize>, start: usize) -> Range<usize> {
    let place = |at: usize| at.clamp(copied.start, copied.end) - copied.start + start;
    place(range.start)..place(range.end)
}
