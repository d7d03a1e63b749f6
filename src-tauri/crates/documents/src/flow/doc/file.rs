//! Where a Word file keeps its text, and the formatting that goes with each place in it.
//!
//! A place counts UTF-16 units of all the file's stories, which follow one another.

use std::ops::Range;

use encoding_rs::WINDOWS_1252;

use crate::{
    DocumentError, Format,
    allowance::Allowance,
    flow::{
        Result,
        binary::{self, Fields},
    },
};

pub(super) const DAMAGED: DocumentError = DocumentError::Damaged(Format::Doc);
const PAGE: usize = 512;

/// The parts of the table stream, by their numbers in the file's header.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Styles = 1,
    FootnoteMarks = 2,
    Footnotes = 3,
    CommentMarks = 4,
    Comments = 5,
    Sections = 6,
    Margins = 11,
    CharacterPages = 12,
    ParagraphPages = 13,
    Fonts = 15,
    Settings = 31,
    Pieces = 33,
    Commenters = 36,
    Anchors = 40,
    MarginAnchors = 41,
    EndnoteMarks = 46,
    Endnotes = 47,
    Drawings = 50,
    Revisers = 51,
    Boxes = 56,
    MarginBoxes = 58,
    Lists = 73,
    ListUses = 74,
}

/// By their order in the file.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Story {
    Main = 0,
    Footnotes = 1,
    Margins = 2,
    Comments = 4,
    Endnotes = 5,
    Boxes = 6,
    MarginBoxes = 7,
}

const STORIES: usize = 8;

/// Word's table of stretches: the rising numbers at which they start and end, then an item for each.
#[derive(Clone, Copy, Default)]
pub(super) struct Stretches<'a> {
    bounds: &'a [[u8; 4]],
    items: &'a [u8],
    item_bytes: usize,
}

impl<'a> Stretches<'a> {
    pub fn new(bytes: &'a [u8], item_bytes: usize) -> Self {
        let count = bytes.len().saturating_sub(4) / (4 + item_bytes);
        let (bounds, items) = bytes.split_at_checked(4 * (count + 1)).unwrap_or_default();
        Self { bounds: bounds.as_chunks().0, items, item_bytes }
    }

    pub fn get(self, index: usize) -> Option<(Range<usize>, &'a [u8])> {
        let bound = |index: usize| Some(u32::from_le_bytes(*self.bounds.get(index)?) as usize);
        let item = self.items.part(index * self.item_bytes, self.item_bytes)?;
        Some((bound(index)?..bound(index + 1)?, item))
    }

    pub fn iter(self) -> impl Iterator<Item = (Range<usize>, &'a [u8])> {
        (0..).map_while(move |index| self.get(index))
    }

    fn around(self, at: usize) -> Option<(Range<usize>, &'a [u8])> {
        let after = self.bounds.partition_point(|&it| u32::from_le_bytes(it) as usize <= at);
        self.get(after.checked_sub(1)?).filter(|(range, _)| range.contains(&at))
    }
}

/// Text that lies together in the main stream.
struct Piece<'a> {
    places: Range<usize>,
    offset: usize,
    unit_bytes: usize,
    /// Formatting that a fast save laid over all of it.
    changes: Vec<u8>,
    shared_changes: &'a [u8],
}

/// The formatting at a place, as lists of changes to apply in turn, and where it stops.
pub(super) struct Formatting<'a> {
    pub changes: [&'a [u8]; 3],
    pub end: usize,
}

pub(super) struct File<'a> {
    pub main: &'a [u8],
    pub data: &'a [u8],
    table: &'a [u8],
    pub text: Vec<u16>,
    pieces: Vec<Piece<'a>>,
}

/// The name of the file's table stream, if the file is one that can be read.
pub(super) fn table_stream(main: &[u8]) -> Result<&'static str> {
    const LAST_OF_WORD_95: u16 = 105;
    match (main.u16_at(0), main.u16_at(2), main.u16_at(10)) {
        (Some(0xa500..=0xa6ff), Some(..=LAST_OF_WORD_95), _) => Err(DocumentError::OldOffice),
        (Some(0xa5ec), _, Some(flags)) if flags & 0x100 != 0 => Err(DocumentError::Protected),
        (Some(0xa5ec), _, Some(flags)) => Ok(if flags & 0x200 == 0 { "0Table" } else { "1Table" }),
        _ => Err(DAMAGED),
    }
}

impl<'a> File<'a> {
    pub fn new([main, table, data]: [&'a [u8]; 3], mut allowance: Allowance) -> Result<Self> {
        let mut file = Self { main, data, table, text: Vec::new(), pieces: Vec::new() };
        file.pieces = pieces(file.part(Part::Pieces)).ok_or(DAMAGED)?;
        for Piece { places, offset, unit_bytes, .. } in &file.pieces {
            let bytes = main.part(*offset, places.len() * unit_bytes);
            let bytes = bytes.filter(|_| places.start == file.text.len()).ok_or(DAMAGED)?;
            allowance.spend(places.len())?;
            match unit_bytes {
                1 => file
                    .text
                    .extend(WINDOWS_1252.decode_without_bom_handling(bytes).0.encode_utf16()),
                _ => file.text.extend(binary::units(bytes)),
            }
        }
        let is_whole = file.story_lengths().sum::<usize>() <= file.text.len();
        is_whole.then_some(file).ok_or(DAMAGED)
    }

    pub fn part(&self, part: Part) -> &'a [u8] {
        let (length, rest) = self.part_and_rest(part);
        rest.get(..length).unwrap_or_default()
    }

    /// A part's length, and the table stream from its start on.
    pub fn part_and_rest(&self, part: Part) -> (usize, &'a [u8]) {
        let entry = 154 + 8 * part as usize;
        let found =
            || Some((self.main.size_at(entry + 4)?, self.table.get(self.main.size_at(entry)?..)?));
        found().unwrap_or_default()
    }

    fn story_lengths(&self) -> impl Iterator<Item = usize> {
        (0..STORIES).map(|story| self.main.size_at(76 + 4 * story).unwrap_or(0))
    }

    pub fn story(&self, story: Story) -> Range<usize> {
        let start = self.story_lengths().take(story as usize).sum();
        start..self.story_lengths().take(story as usize + 1).sum()
    }

    /// The places of each note, header or text box in a story, with the item that `part` has for it.
    pub fn divisions(
        &self,
        story: Story,
        part: Part,
        item_bytes: usize,
    ) -> Vec<(Range<usize>, &'a [u8])> {
        let Range { mut start, end } = self.story(story);
        let first = start;
        let placed = |(range, item): (Range<usize>, _)| {
            let from = (first + range.start).clamp(start, end);
            start = (first + range.end).clamp(from, end);
            (from..start, item)
        };
        Stretches::new(self.part(part), item_bytes).iter().map(placed).collect()
    }

    pub fn characters(&self, at: usize) -> Formatting<'_> {
        self.formatting(at, Part::CharacterPages, 1, |mut entry| {
            let length = entry.take_u8()?;
            entry.take_bytes(length.into())
        })
    }

    /// For the paragraph whose mark is at this place. The first list starts with its style.
    pub fn paragraph(&self, mark: usize) -> Formatting<'_> {
        self.formatting(mark, Part::ParagraphPages, 13, |mut entry| {
            let length = match usize::from(entry.take_u8()?) {
                0 => 2 * usize::from(entry.take_u8()?),
                words => 2 * words - 1,
            };
            entry.take_bytes(length)
        })
    }

    /// Formatting is kept by offset in the main stream, on pages that are tables of stretches.
    fn formatting(
        &self,
        at: usize,
        pages: Part,
        item_bytes: usize,
        changes: fn(&[u8]) -> Option<&[u8]>,
    ) -> Formatting<'_> {
        let piece = &self.pieces[self.pieces.partition_point(|piece| piece.places.end <= at)];
        let offset = piece.offset + (at - piece.places.start) * piece.unit_bytes;
        let found = || {
            let (_, number) = Stretches::new(self.part(pages), 4).around(offset)?;
            let page = self.main.part((number.size_at(0)? & 0x3f_ffff) * PAGE, PAGE)?;
            let table = page.get(..4 + usize::from(page[PAGE - 1]) * (4 + item_bytes))?;
            let (offsets, item) = Stretches::new(table, item_bytes).around(offset)?;
            let entry = page.get(2 * usize::from(item[0])..).filter(|_| item[0] > 0);
            Some((entry.and_then(changes), (offsets.end - offset).div_ceil(piece.unit_bytes)))
        };
        let (own, units) = found().unwrap_or((None, 1));
        Formatting {
            changes: [own.unwrap_or_default(), &piece.changes, piece.shared_changes],
            end: piece.places.end.min(at + units),
        }
    }
}

fn pieces(mut part: &[u8]) -> Option<Vec<Piece<'_>>> {
    const IS_NARROW: usize = 1 << 30;
    let mut shared = Vec::new();
    while part.take_u8()? == 1 {
        shared.push(part.take_counted()?);
    }
    let piece = |(places, item): (Range<usize>, &[u8])| {
        let (offset, overlay) = (item.size_at(2)?, item.u16_at(6)?);
        let unit_bytes = if offset & IS_NARROW == 0 { 2 } else { 1 };
        let offset = offset % IS_NARROW * unit_bytes / 2;
        let (changes, shared_changes) = match overlay & 1 {
            0 => (short_change(overlay), None),
            _ => (Vec::new(), shared.get(usize::from(overlay >> 1)).copied()),
        };
        let shared_changes = shared_changes.unwrap_or_default();
        (places.start <= places.end).then_some(Piece {
            places,
            offset,
            unit_bytes,
            changes,
            shared_changes,
        })
    };
    Stretches::new(part.part(4, part.size_at(0)?)?, 8).iter().map(piece).collect()
}

/// A fast save can name one change in seven bits. This spells out those that matter here.
fn short_change(overlay: u16) -> Vec<u8> {
    let [short, operand] = overlay.to_le_bytes();
    let code: u16 = match short >> 1 {
        0x0c => 0x260a,
        0x18 => 0x2416,
        0x19 => 0x2417,
        0x41 => 0x0800,
        0x42 => 0x0801,
        0x4d => 0x2a0c,
        0x57 => 0x0837,
        0x5c => 0x083c,
        0x62 => 0x2a42,
        0x68 => 0x2a48,
        0x73 => 0x2a53,
        0x75 => 0x0855,
        0x78 => 0x2640,
        _ => return Vec::new(),
    };
    [&code.to_le_bytes()[..], &[operand]].concat()
}

/// A table of names, such as the authors of tracked changes.
pub(super) fn names(mut table: &[u8]) -> Option<Vec<String>> {
    table.take_u16().filter(|&mark| mark == 0xffff)?;
    let (count, extra) = (table.take_u16()?, table.take_u16()?);
    let mut name = || Some((table.take_string()?, table.take_bytes(extra.into())?).0);
    (0..count).map(|_| name()).collect()
}
