//! Word states formatting as lists of changes, each a code and its operand.

use std::iter;

use crate::flow::{binary::Fields, look::Paint};

const MOST_CELLS: usize = 63;
const PLAIN_TABLE_STYLE: u16 = 11;

pub(super) fn each(mut list: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    iter::from_fn(move || {
        let code = list.take_u16()?;
        let length = match code >> 13 {
            0 | 1 => 1,
            2 | 4 | 5 => 2,
            3 => 4,
            7 => 3,
            _ if matches!(code, 0xd606 | 0xd608) => usize::from(list.take_u16()?).checked_sub(1)?,
            // Too many tab stops to count in a byte: those cleared, then those set.
            _ if code == 0xc615 && list.first() == Some(&255) => {
                let cleared = 2 + 4 * usize::from(list.u8_at(1)?);
                cleared + 1 + 3 * usize::from(list.u8_at(cleared)?)
            }
            _ => list.take_u8()?.into(),
        };
        Some((code, list.take_bytes(length)?))
    })
}

/// How a run of characters is set.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Characters {
    pub style: Option<u16>,
    pub is_struck: bool,
    pub is_struck_twice: bool,
    pub is_hidden: bool,
    /// 1 is a superscript and 2 a subscript.
    pub script: Option<u8>,
    /// Above the line, in half points.
    pub rise: Option<i16>,
    /// In half points.
    pub size: Option<u16>,
    pub language: Option<u16>,
    pub font: Option<u16>,
    /// A font, and the character of it that stands here.
    pub symbol: Option<(u16, u16)>,
    pub colour: Option<Paint>,
    pub highlight: Option<Paint>,
    pub shading: Option<Paint>,
    pub is_inserted: bool,
    pub is_deleted: bool,
    pub inserted_by: u16,
    pub deleted_by: Option<u16>,
    /// Where the data stream has a picture or a form's field, or an embedded object's number.
    pub location: Option<u32>,
    pub is_form_data: bool,
}

impl Characters {
    pub fn apply(&mut self, list: &[u8]) {
        let before = *self;
        for (code, operand) in each(list) {
            let (byte, word) = (operand.u8_at(0).unwrap_or(0), operand.u16_at(0));
            let toggle = |in_style: bool| match byte {
                0x80 => in_style,
                0x81 => !in_style,
                _ => byte != 0,
            };
            match code {
                0x0800 => self.is_deleted = toggle(false),
                0x0801 => self.is_inserted = toggle(false),
                0x0806 => self.is_form_data = toggle(false),
                0x0837 => self.is_struck = toggle(before.is_struck),
                0x083c => self.is_hidden = toggle(before.is_hidden),
                0x2a0c => self.highlight = numbered_colour(byte.into()),
                0x2a42 => self.colour = numbered_colour(byte.into()),
                0x2a48 => self.script = Some(byte),
                0x2a53 => self.is_struck_twice = toggle(before.is_struck_twice),
                0x4804 => self.inserted_by = word.unwrap_or(0),
                0x4845 => self.rise = word.map(u16::cast_signed),
                0x4863 => self.deleted_by = word,
                0x4866 => self.shading = old_shading(operand),
                0x486d | 0x4873 => self.language = word,
                0x4a43 => self.size = word,
                0x4a30 => self.style = word,
                0x4a4f => self.font = word,
                0x6870 => self.colour = colour(operand),
                0x6a03 => self.location = operand.u32_at(0),
                0x6a09 => self.symbol = word.zip(operand.u16_at(2)),
                0xca71 => self.shading = shading(operand),
                _ => {}
            }
        }
    }

    /// With a character style laid over a paragraph's. Where both strike or hide, neither does.
    pub fn under(self, style: &Self) -> Self {
        Self {
            is_struck: self.is_struck != style.is_struck,
            is_struck_twice: self.is_struck_twice || style.is_struck_twice,
            is_hidden: self.is_hidden != style.is_hidden,
            script: style.script.or(self.script),
            rise: style.rise.or(self.rise),
            size: style.size.or(self.size),
            font: style.font.or(self.font),
            colour: style.colour.or(self.colour),
            shading: style.shading.or(self.shading),
            ..self
        }
    }
}

/// How a paragraph is set.
#[derive(Clone, Default)]
pub(super) struct Paragraph {
    /// From 1.
    pub heading: Option<u8>,
    /// From 1. No list is 0.
    pub list: u16,
    pub list_depth: u8,
    pub shading: Option<Paint>,
    is_in_table: bool,
    stated_depth: u32,
    /// The end of a cell has a character of its own only in the outermost table.
    pub ends_inner_cell: bool,
    pub ends_row: bool,
    pub row: Row,
}

/// What the mark at a row's end says of the row.
#[derive(Clone, Default)]
pub(super) struct Row {
    pub is_header: bool,
    pub cells: Vec<Cell>,
    shading: Option<Paint>,
    has_style: bool,
}

impl Row {
    /// What is behind the text of a cell. A table's style can shade it in ways that are not read.
    pub fn ground(&self, cell: usize) -> Option<Paint> {
        let own = self.cells.get(cell).and_then(|cell| cell.shading);
        own.or(self.shading).or(self.has_style.then_some(Paint::Unknown))
    }

    fn shade(&mut self, first: usize, shadings: impl Iterator<Item = Option<Paint>>) {
        for (cell, shading) in self.cells.iter_mut().skip(first).zip(shadings) {
            cell.shading = shading.or(cell.shading);
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Cell {
    /// From the margin, in twentieths of a point.
    pub edges: [i16; 2],
    pub joins_left: bool,
    pub joins_above: bool,
    shading: Option<Paint>,
}

impl Paragraph {
    /// How many tables it is inside of.
    pub fn depth(&self) -> usize {
        (self.stated_depth as usize).max(self.is_in_table.into())
    }

    pub fn apply(&mut self, list: &[u8]) {
        for (code, operand) in each(list) {
            let (byte, long) = (operand.u8_at(0).unwrap_or(0), operand.u32_at(0).unwrap_or(0));
            let row = &mut self.row;
            match code {
                0x2416 => self.is_in_table = byte != 0,
                0x2417 | 0x244c => self.ends_row = byte != 0,
                0x244b => self.ends_inner_cell = byte != 0,
                0x260a => self.list_depth = byte,
                0x2640 => self.heading = (byte < 9).then(|| byte + 1),
                0x442d => self.shading = old_shading(operand),
                // A number below zero names the same list, and only keeps the paragraph's indents.
                0x460b => self.list = operand.u16_at(0).unwrap_or(0).cast_signed().unsigned_abs(),
                // The second counts from the style's depth, and a style has none.
                0x6649 | 0x664a => self.stated_depth = long,
                0xc64d => self.shading = shading(operand),
                0x3404 => row.is_header = byte != 0,
                0x5624 => {
                    let merged = row.cells.iter_mut().take(operand[1].into());
                    merged.skip(usize::from(byte) + 1).for_each(|cell| cell.joins_left = true);
                }
                0x563a => row.has_style = operand.u16_at(0) != Some(PLAIN_TABLE_STYLE),
                0xd608 => row.cells = cells(operand).unwrap_or_default(),
                0xd609 => row.shade(0, operand.chunks(2).map(old_shading)),
                0xd612 | 0xd670 => row.shade(0, operand.chunks(10).map(shading)),
                0xd616 | 0xd671 => row.shade(22, operand.chunks(10).map(shading)),
                0xd60c | 0xd672 => row.shade(44, operand.chunks(10).map(shading)),
                0xd660 => row.shading = shading(operand),
                0xd62b => {
                    if let Some(cell) = row.cells.get_mut(usize::from(byte)) {
                        cell.joins_above = operand.u8_at(1) == Some(1);
                    }
                }
                _ => {}
            }
        }
    }
}

fn cells(mut definition: &[u8]) -> Option<Vec<Cell>> {
    let count = usize::from(definition.take_u8()?);
    let edges = definition.take_bytes(2 * (count + 1))?;
    // Writers disagree on which value opens a run of merged cells, and which goes on with it.
    let mut opener = 0;
    let cell = |index: usize| {
        let edge = |index: usize| edges.u16_at(2 * index).unwrap_or(0).cast_signed();
        let flags = definition.u16_at(20 * index).unwrap_or(0);
        let joins_left = opener != 0 && ![0, opener].contains(&(flags & 3));
        if !joins_left {
            opener = flags & 3;
        }
        Cell {
            edges: [edge(index), edge(index + 1)],
            joins_left,
            joins_above: flags >> 5 & 3 == 1,
            shading: None,
        }
    };
    Some((0..count.min(MOST_CELLS)).map(cell).collect())
}

/// The automatic colour is none.
fn colour(bytes: &[u8]) -> Option<Paint> {
    bytes.first_chunk().copied().filter(|_| bytes.get(3) == Some(&0)).map(Paint::Solid)
}

fn numbered_colour(number: u16) -> Option<Paint> {
    const PALETTE: [u32; 16] = [
        0x000000, 0x0000ff, 0x00ffff, 0x00ff00, 0xff00ff, 0xff0000, 0xffff00, 0xffffff, 0x000080,
        0x008080, 0x008000, 0x800080, 0x800000, 0x808000, 0x808080, 0xc0c0c0,
    ];
    let [_, colour @ ..] = PALETTE.get(usize::from(number).checked_sub(1)?)?.to_be_bytes();
    Some(Paint::Solid(colour))
}

fn old_shading(operand: &[u8]) -> Option<Paint> {
    let bits = operand.u16_at(0).filter(|&bits| bits != u16::MAX)?;
    patterned(numbered_colour(bits & 31), numbered_colour(bits >> 5 & 31), bits >> 10)
}

fn shading(operand: &[u8]) -> Option<Paint> {
    patterned(colour(operand), colour(operand.get(4..)?), operand.u16_at(8)?)
}

fn patterned(front: Option<Paint>, back: Option<Paint>, pattern: u16) -> Option<Paint> {
    match pattern {
        0 => back,
        1 => front.or(Some(Paint::BLACK)),
        u16::MAX => None,
        _ => Some(Paint::Unknown),
    }
}
