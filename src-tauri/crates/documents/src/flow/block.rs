//! A piece of a document with its own text, before it has a place in a section.

use std::{cell::RefCell, ops::Range, rc::Rc};

use carrel_text::{Grid, Landmark, Revision, Stretch};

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

    pub fn text_mut(&mut self) -> Option<&mut Text> {
        match self {
            Self::Text { text, .. } | Self::Table(text, _) => Some(text),
            _ => None,
        }
    }
}

/// Letters, which of them are not plainly live, and what the file says of places among them.
#[derive(Debug, Default)]
pub(super) struct Text {
    pub letters: String,
    pub stretches: Vec<Stretch>,
    pub landmarks: Vec<Landmark>,
    pub edits: Vec<Edit>,
}

/// A tracked change at its place in a text.
#[derive(Debug)]
pub(super) struct Edit {
    pub inserted: Range<usize>,
    pub change: Rc<Change>,
}

/// Copies of a text share it, so that a repeated header or cell doesn't repeat what was deleted.
#[derive(Debug)]
pub(super) struct Change {
    pub deleted: RefCell<String>,
    author: String,
}

impl Change {
    pub fn by(author: &str) -> Self {
        Self { deleted: RefCell::default(), author: author.to_owned() }
    }

    pub fn is_by(&self, author: &str) -> bool {
        self.author == author
    }
}

impl Edit {
    pub fn into_revision(self) -> Option<Revision> {
        let deleted = self.change.deleted.take().trim().to_owned();
        let author = Some(self.change.author.clone()).filter(|name| !name.is_empty());
        let is_empty = deleted.is_empty() && self.inserted.is_empty();
        (!is_empty).then_some(Revision { inserted: self.inserted, deleted, author })
    }
}

impl Text {
    pub fn len(&self) -> usize {
        self.letters.len()
    }

    pub fn trim_end(&mut self) {
        let end = self.letters.trim_end().len();
        self.letters.truncate(end);
        self.landmarks.retain(|landmark| landmark.at < end);
        for edit in self.edits.iter_mut().rev().take_while(|edit| edit.inserted.start > end) {
            edit.inserted = end..end;
        }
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
        // The last landmark before these bytes still holds at their start.
        let first = from.landmarks.partition_point(|it| it.at <= bytes.start).saturating_sub(1);
        for landmark in from.landmarks[first..].iter().take_while(|it| it.at < bytes.end) {
            let at = landmark.at.saturating_sub(bytes.start) + start;
            self.landmarks.push(Landmark { at, ..*landmark });
        }
        let first = from.edits.partition_point(|it| it.inserted.end < bytes.start);
        for edit in from.edits[first..].iter().take_while(|it| it.inserted.start <= bytes.end) {
            let inserted = moved(&edit.inserted, &bytes, start);
            if inserted.is_empty() == edit.inserted.is_empty() {
                self.edits.push(Edit { inserted, change: edit.change.clone() });
            }
        }
        start..self.len()
    }

    /// Appends another text with each run of white space as one space.
    pub fn copy_on_one_line(&mut self, from: &Self) {
        let stretches = from.stretches.iter().flat_map(|it| [&it.bytes, &it.words]);
        let ranges = stretches.chain(from.edits.iter().map(|edit| &edit.inserted));
        let mut ends: Vec<usize> = ranges.flat_map(|range| [range.start, range.end]).collect();
        ends.sort_unstable();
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
        let places: Vec<usize> = ends.iter().map(|&end| up_to(end)).collect();
        up_to(from.len());
        let place = |end: usize| places[ends.partition_point(|&other| other < end)];
        let placed = |range: &Range<usize>| place(range.start)..place(range.end);
        for Stretch { bytes, words, standing } in &from.stretches {
            let (bytes, words) = (placed(bytes), placed(words));
            self.stretches.push(Stretch { bytes, words, standing: *standing });
        }
        for Edit { inserted, change } in &from.edits {
            self.edits.push(Edit { inserted: placed(inserted), change: change.clone() });
        }
    }
}

/// Where the part of `range` that is within `copied` stands, once that is copied to `start`.
pub(super) fn moved(range: &Range<usize>, copied: &Range<usize>, start: usize) -> Range<usize> {
    let place = |at: usize| at.clamp(copied.start, copied.end) - copied.start + start;
    place(range.start)..place(range.end)
}
