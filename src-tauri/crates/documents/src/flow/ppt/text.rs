//! A shape's text, and the runs of formatting that PowerPoint keeps beside it.

use std::{collections::HashMap, iter};

use crate::flow::{
    archive::Archive,
    binary::{self, Fields},
    office_art::Record,
};

pub(super) const TEXT_HEAD: u16 = 0x0f9f;
pub(super) const OUTLINE_TEXT: u16 = 0x0f9e;
const WIDE_TEXT: u16 = 0x0fa0;
const NARROW_TEXT: u16 = 0x0fa8;
const FORMATTING: u16 = 0x0fa1;
const SLIDE_NUMBER: u16 = 0x0fd8;
/// Today's date in three forms, the header and the footer.
const FILLED_IN: [u16; 5] = [0x0ff7, 0x0ff8, 0x0ff9, 0x0ffa, 0x1015];

/// The bits of a mask that each say that a field follows, with its length, in the fields' order.
type Layout = [(u32, usize)];
const TAB_STOPS: u32 = 0x10_0000;
const PARAGRAPH_UP_TO_TABS: &Layout = &[
    (0xf, 2),
    (0x80, 2),
    (0x10, 2),
    (0x40, 2),
    (0x20, 4),
    (0x800, 2),
    (0x1000, 2),
    (0x2000, 2),
    (0x4000, 2),
    (0x100, 2),
    (0x400, 2),
    (0x8000, 2),
];
const PARAGRAPH_AFTER_TABS: &Layout = &[(0x1_0000, 2), (0xe_0000, 2), (0x20_0000, 2)];

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Characters {
    pub is_struck: bool,
    /// Above the line, in hundredths of its height.
    pub rise: i16,
    pub font: Option<u16>,
    /// For characters from U+F000 on.
    pub symbol_font: Option<u16>,
    /// Red, green, blue, and either 0xfe or a place in the slide's colour scheme.
    pub colour: Option<[u8; 4]>,
    /// Which of the text's automatic numberings a paragraph that starts here has.
    pub numbering: usize,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Paragraph {
    pub depth: u16,
    pub has_bullet: Option<bool>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Numbering {
    pub scheme: u16,
    pub start: u16,
}

#[derive(Default)]
pub(super) struct Text {
    kind: Option<u32>,
    pub units: Vec<u16>,
    /// One of each for every unit.
    pub paragraphs: Vec<Paragraph>,
    pub characters: Vec<Characters>,
    /// The places of the stars that stand for something else, and whether that is the slide's number.
    pub stars: HashMap<usize, bool>,
    pub numberings: Vec<Option<Numbering>>,
}

pub(super) fn holds_text(record: Record) -> bool {
    matches!(record.kind, OUTLINE_TEXT | WIDE_TEXT | NARROW_TEXT) && !record.body.is_empty()
}

impl Text {
    pub fn new<'a>(records: impl Iterator<Item = Record<'a>>) -> Self {
        let mut text = Self::default();
        let mut formatting: &[u8] = &[];
        for Record { kind, body, .. } in records {
            match kind {
                TEXT_HEAD => text.kind = body.u32_at(0),
                WIDE_TEXT => text.units = binary::units(body).collect(),
                NARROW_TEXT => text.units = body.iter().map(|&byte| byte.into()).collect(),
                FORMATTING => formatting = body,
                _ if kind == SLIDE_NUMBER || FILLED_IN.contains(&kind) => {
                    text.stars.extend(body.size_at(0).map(|at| (at, kind == SLIDE_NUMBER)));
                }
                _ => {}
            }
        }
        // The runs also cover the last paragraph's mark, which is not stored.
        let length = text.units.len() + 1;
        text.paragraphs = spread(&mut formatting, length, paragraph);
        text.characters = spread(&mut formatting, length, characters);
        text
    }

    pub fn is_title(&self) -> bool {
        matches!(self.kind, Some(0 | 6))
    }

    /// Whether it fills a layout's place for points.
    pub fn is_list(&self) -> bool {
        matches!(self.kind, Some(1 | 7 | 8))
    }

    pub fn is_blank(&self) -> bool {
        let is_ink = |(at, &unit): (usize, &u16)| unit > 0x20 && !self.stars.contains_key(&at);
        !self.units.iter().enumerate().any(is_ink)
    }

    /// The format has no place for a strike, so since 2007 PowerPoint keeps the shape's XML beside
    /// it. Tells whether that was understood.
    pub fn add_strikes(&mut self, package: &[u8]) -> bool {
        let xml = Archive::open(package, crate::Format::Ppt)
            .and_then(|mut archive| archive.optional_xml("drs/shapexml.xml"))
            .unwrap_or_default();
        let mut struck = Vec::new();
        for paragraph in xml.all("p") {
            for run in paragraph.children() {
                let length = match &*run.name {
                    "r" => run.child("t").map_or(0, |it| it.text().encode_utf16().count()),
                    name => usize::from(matches!(name, "br" | "fld")),
                };
                let strike = run.child("rPr").and_then(|it| it.attribute("strike"));
                struck.extend(iter::repeat_n(strike.is_some_and(|it| it != "noStrike"), length));
            }
            struck.push(false);
        }
        let fits = struck.len() == self.characters.len();
        if fits {
            self.characters.iter_mut().zip(&struck).for_each(|(it, struck)| it.is_struck |= struck);
        }
        fits || !struck.contains(&true)
    }
}

/// Reads runs until they cover `length` units, and gives each unit its own copy.
fn spread<T: Clone + Default>(
    runs: &mut &[u8],
    length: usize,
    read: fn(&mut &[u8]) -> Option<T>,
) -> Vec<T> {
    let mut spread = Vec::with_capacity(length);
    while spread.len() < length
        && let Some((count, run)) = runs.take_u32().zip(read(runs))
    {
        spread.resize(length.min(spread.len() + count as usize), run);
    }
    spread.resize(length, T::default());
    spread
}

fn skip(bytes: &mut &[u8], mask: u32, layout: &Layout) -> Option<()> {
    let present = layout.iter().filter(|(bits, _)| mask & bits != 0);
    bytes.take_bytes(present.map(|(_, length)| length).sum()).map(drop)
}

/// A field of 16 bits that is there only if the mask says so.
fn optional(bytes: &mut &[u8], mask: u32, bits: u32) -> Option<u16> {
    if mask & bits == 0 { None } else { bytes.take_u16() }
}

fn paragraph(bytes: &mut &[u8]) -> Option<Paragraph> {
    let (depth, mask) = (bytes.take_u16()?, bytes.take_u32()?);
    let has_bullet = bytes.u16_at(0).filter(|_| mask & 1 != 0).map(|flags| flags & 1 != 0);
    skip(bytes, mask, PARAGRAPH_UP_TO_TABS)?;
    let tab_stops = optional(bytes, mask, TAB_STOPS).unwrap_or(0);
    bytes.take_bytes(4 * usize::from(tab_stops))?;
    skip(bytes, mask, PARAGRAPH_AFTER_TABS)?;
    Some(Paragraph { depth, has_bullet })
}

fn characters(bytes: &mut &[u8]) -> Option<Characters> {
    /// Microsoft leaves this bit unused, and LibreOffice reads it as a strike.
    const STRUCK: u32 = 0x100;
    let mask = bytes.take_u32()?;
    let style = optional(bytes, mask, 0xffff).unwrap_or(0);
    let font = optional(bytes, mask, 0x1_0000);
    skip(bytes, mask, &[(0x20_0000, 2), (0x40_0000, 2)])?;
    let symbol_font = optional(bytes, mask, 0x80_0000);
    skip(bytes, mask, &[(0x2_0000, 2)])?;
    let colour = (mask & 0x4_0000 != 0).then(|| bytes.take_u32()).flatten().map(u32::to_le_bytes);
    let rise = optional(bytes, mask, 0x8_0000).unwrap_or(0).cast_signed();
    let is_struck = mask & u32::from(style) & STRUCK != 0;
    Some(Characters {
        is_struck,
        rise,
        font,
        symbol_font,
        colour,
        numbering: usize::from(style >> 10 & 0xf),
    })
}

/// The automatic numberings that PowerPoint 2000 added to a text, in a record of their own.
pub(super) fn numberings(mut bytes: &[u8]) -> Vec<Option<Numbering>> {
    const MOST: usize = 16;
    let next = || {
        let mask = bytes.take_u32()?;
        optional(&mut bytes, mask, 0x80_0000);
        let is_numbered = optional(&mut bytes, mask, 0x200_0000) == Some(1);
        let scheme = optional(&mut bytes, mask, 0x100_0000).unwrap_or(3);
        let start = optional(&mut bytes, mask, 0x100_0000).unwrap_or(1);
        let mask = bytes.take_u32()?;
        skip(&mut bytes, mask, &[(0x10_0000, 4)])?;
        let mask = bytes.take_u32()?;
        skip(&mut bytes, mask, &[(1, 2), (2, 2), (4, 2), (0x40, 2), (0x20, 4)])?;
        let smart_tags = if mask & 0x200 == 0 { 0 } else { bytes.take_u32()? };
        bytes.take_bytes(4 * smart_tags as usize)?;
        Some(is_numbered.then_some(Numbering { scheme, start }))
    };
    iter::from_fn(next).take(MOST).collect()
}
