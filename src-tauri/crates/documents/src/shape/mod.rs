//! Structure that a file doesn't state, told from the shape of its text: typed clause numbers,
//! titles, and the columns, header and unit of a table. Every format shares these rules.

pub(crate) mod columns;
pub(crate) mod headers;
pub(crate) mod markers;
pub(crate) mod sequence;
mod titles;
pub(crate) mod units;

use std::ops::Range;

use carrel_text::{Block, BlockKind, trimmed};
use markers::{Mark, Marker};
pub(crate) use titles::is_short;

/// The level of a title that only its capitals set apart.
const IN_CAPITALS: u8 = 3;
/// The level of a line that merely reads like a title. It must not end the clause around it.
const GUESSED: u8 = 5;
const CAPTION: u8 = 6;
/// So many numbered titles with no text between them are no headings. After a colon, one less will do.
const FEWEST_LISTED: usize = 3;

/// The blocks of one page, as its text is written.
#[derive(Default)]
pub(crate) struct Blocks {
    done: Vec<Block>,
    /// How many of the last blocks are numbered titles that follow each other.
    listed: usize,
}

/// A line of text, which may have been printed on several.
pub(crate) struct Line {
    pub bytes: Range<usize>,
    /// No blank line stands before it.
    pub goes_on: bool,
    /// The size of its type over that of the body's.
    pub scale: f32,
}

impl Blocks {
    /// Adds a block whose kind is known. Its first `marker` bytes label it.
    pub fn push(&mut self, bytes: Range<usize>, kind: BlockKind, marker: usize) {
        let marker = (marker > 0).then(|| bytes.start..bytes.end.min(bytes.start + marker));
        self.done.push(Block { bytes, kind, marker });
        self.listed = 0;
    }

    /// Adds a line of `text` as what it looks like.
    pub fn guess(&mut self, text: &str, Line { bytes, goes_on, scale }: Line) {
        let bytes = trimmed(text, bytes);
        let line = &text[bytes.clone()];
        if line.is_empty() {
            return;
        }
        let (kind, marker) = kind_of(line, scale);
        if let Some(last) = self.done.last_mut() {
            let joins = match (&last.kind, &kind) {
                (
                    BlockKind::Paragraph | BlockKind::Clause { .. } | BlockKind::Item,
                    BlockKind::Paragraph,
                ) => goes_on,
                // "ARTICLE IV" has its title on the next line.
                (BlockKind::Heading { .. }, BlockKind::Heading { level }) => {
                    marker == 0 && *level != CAPTION && last.marker.as_ref() == Some(&last.bytes)
                }
                _ => false,
            };
            if joins {
                last.bytes.end = bytes.end;
                self.listed = 0;
                return;
            }
        }
        match kind {
            BlockKind::Heading { level: CAPTION } => {
                let end = bytes.start + titles::opening(line).len();
                self.push(bytes.start..end, kind, 0);
                let rest = trimmed(text, end..bytes.end);
                if !rest.is_empty() {
                    self.push(rest, BlockKind::Paragraph, 0);
                }
            }
            BlockKind::Heading { level } if marker > 0 => {
                self.push_title(text, bytes, level, marker);
            }
            _ => self.push(bytes, kind, marker),
        }
    }

    fn push_title(&mut self, text: &str, bytes: Range<usize>, level: u8, marker: usize) {
        let before = self.done.last().and_then(|last| sequence::number(text, last));
        let listed = self.listed;
        self.push(bytes, BlockKind::Heading { level }, marker);
        let own = self.done.last().and_then(|last| sequence::number(text, last));
        let is_next = before.zip(own.as_ref()).is_some_and(|(a, b)| sequence::is_next(&a, b));
        self.listed = if is_next { listed + 1 } else { 1 };
        let lead = self.done.iter().nth_back(self.listed);
        let is_led_in = lead.is_some_and(|it| text[it.bytes.clone()].ends_with(':'));
        if self.listed >= FEWEST_LISTED - usize::from(is_led_in) {
            // Later in the count they are clauses that say nothing, such as "7. Reserved".
            let is_from_one = own.is_some_and(|own| own == [self.listed as u16]);
            for block in self.done.iter_mut().rev().take(self.listed.min(FEWEST_LISTED)) {
                block.kind =
                    if is_from_one { BlockKind::Item } else { BlockKind::Clause { depth: level } };
            }
        }
    }

    /// The texts of the blocks so far, the latest first, back to the last table.
    pub fn latest<'a>(&'a self, text: &'a str) -> impl Iterator<Item = &'a str> {
        let since_table =
            self.done.iter().rev().take_while(|block| !matches!(block.kind, BlockKind::Table(_)));
        since_table.map(|block| &text[block.bytes.clone()])
    }

    pub fn count(&self) -> usize {
        self.done.len()
    }

    pub fn last_mut(&mut self) -> Option<&mut Block> {
        self.done.last_mut()
    }

    pub fn finish(self) -> Vec<Block> {
        self.done
    }
}

/// What a line looks like, and the length of its marker.
pub(crate) fn kind_of(line: &str, scale: f32) -> (BlockKind, usize) {
    let heading = |level| BlockKind::Heading { level };
    let Some(Marker { mark, length }) = markers::leading(line) else {
        return (level_of_title(line, scale).map_or(BlockKind::Paragraph, heading), 0);
    };
    let rest = markers::after(line, length);
    let is_title = titles::is_numbered_title(rest) || titles::level_by_size(rest, scale).is_some();
    let is_entry = titles::is_contents_entry(line);
    let kind = match mark {
        Mark::Hashes if is_short(line) => heading(length as u8),
        Mark::Caption if !is_entry => return (heading(CAPTION), 0),
        // Footnotes start with a bare number too, in small type.
        Mark::Bare if is_title && !is_entry && scale > 0.9 => heading(1),
        Mark::Hashes | Mark::Caption | Mark::Bare => return (BlockKind::Paragraph, 0),
        _ if is_entry => BlockKind::Item,
        Mark::Part { depth } if is_title || titles::could_name_a_part(rest) => heading(depth),
        Mark::Number { depth } if is_title => heading(depth),
        Mark::Part { depth } | Mark::Number { depth } => BlockKind::Clause { depth },
        Mark::Letter if is_title => heading(IN_CAPITALS),
        Mark::Letter | Mark::List => BlockKind::Item,
    };
    (kind, length)
}

fn level_of_title(line: &str, scale: f32) -> Option<u8> {
    if titles::is_contents_entry(line) {
        return None;
    }
    let level = if line.contains(char::is_lowercase) { GUESSED } else { IN_CAPITALS };
    titles::level_by_size(line, scale).or_else(|| titles::is_title(line).then_some(level))
}

/// Whether two cells are only a marker and its text, set well apart.
pub(crate) fn is_hanging(first: &str, second: &str, rows: usize) -> bool {
    let line = format!("{first} {second}");
    let marker = markers::leading(&line).filter(|marker| marker.length == first.len());
    second.contains(char::is_alphabetic)
        && marker.is_some_and(|marker| match marker.mark {
            // Many bare numbers are a table's first column, or count the lines of a page.
            Mark::Bare => rows <= 2 && titles::is_numbered_title(second),
            mark => mark != Mark::Hashes,
        })
}

#[cfg(test)]
mod tests;
