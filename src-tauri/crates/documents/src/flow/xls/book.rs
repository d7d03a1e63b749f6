//! What all the sheets of a workbook share.

use std::rc::Rc;

use encoding_rs::{Encoding, WINDOWS_1252};

use super::records::{Change, END, Record, START, records};
use crate::{
    DocumentError, Format,
    flow::{
        Result,
        binary::Fields,
        look::{Look, Paint, Shift},
        number_format::Formats,
        sheet::{self, Piece, Style},
    },
    symbols::SymbolFont,
};

const DATE_SYSTEM: u16 = 0x22;
const PASSWORD: u16 = 0x2f;
const FONT: u16 = 0x31;
const CODE_PAGE: u16 = 0x42;
const SHEET: u16 = 0x85;
const PALETTE: u16 = 0x92;
const STYLE: u16 = 0xe0;
const DRAWING_GROUP: u16 = 0xeb;
const STRINGS: u16 = 0xfc;
const OTHER_BOOK: u16 = 0x1ae;
const NUMBER_FORMAT: u16 = 0x41e;
const EXCEL_97: u16 = 0x600;
const AUTOMATIC_COLOUR: u16 = 0x7fff;

pub(super) struct Entry {
    pub name: String,
    pub offset: usize,
    pub is_hidden: bool,
}

#[derive(Default)]
pub(super) struct Book {
    /// Only Excel 5 and 95 have one. Their records differ in other ways too.
    pub code_page: Option<&'static Encoding>,
    pub sheets: Vec<Entry>,
    pub strings: Vec<Vec<Piece>>,
    palette: Vec<Paint>,
    pub drawing_group: Vec<u8>,
    pub links_to_others: bool,
    fonts: Vec<Look>,
    styles: Vec<Style>,
    fallback: Style,
}

impl Book {
    pub fn read(stream: &[u8]) -> Result<Self> {
        let damaged = DocumentError::Damaged(Format::Xls);
        let all = Vec::from_iter(records(stream).take_while(|record| record.kind != END));
        let of_kind = |kind| all.iter().copied().filter(move |record| record.kind == kind);
        let number = |kind| of_kind(kind).next().and_then(|record| record.body.u16_at(0));
        if of_kind(PASSWORD).next().is_some() {
            return Err(DocumentError::Protected);
        }
        let mut book = Self::default();
        if number(START).ok_or(damaged.clone())? < EXCEL_97 {
            let named = number(CODE_PAGE).and_then(codepage::to_encoding);
            book.code_page = Some(named.unwrap_or(WINDOWS_1252));
        }
        let colours = of_kind(PALETTE).filter_map(|palette| palette.body.get(2..));
        let colours = colours.flat_map(|colours| colours.as_chunks().0);
        book.palette =
            colours.map(|&[red, green, blue, _]| Paint::Solid([red, green, blue])).collect();
        book.fonts = of_kind(FONT).map(|font| book.font(font).unwrap_or_default()).collect();

        let mut formats = Formats::default();
        for mut format in of_kind(NUMBER_FORMAT) {
            let (id, width) = (format.take(2), if book.code_page.is_some() { 1 } else { 2 });
            if let Some((id, code)) = id.zip(book.text(format, width)) {
                formats.define(id, &code);
            }
        }
        let from_1904 = number(DATE_SYSTEM) == Some(1);
        let style = |Record { body, .. }| Style {
            look: Look {
                ground: book.fill(body),
                ..book.numbered_font(body.u16_at(0).unwrap_or(0))
            },
            format: Rc::clone(formats.get(body.u16_at(2).unwrap_or(0).into(), from_1904)),
        };
        book.styles = of_kind(STYLE).map(style).collect();

        // Past its count, each writer's list ends in its own way. A cell tells if one is missing.
        if let Some(mut list) = of_kind(STRINGS).next().and_then(|list| list.skip(8)) {
            while let Some((units, changes)) = list.take_string(2, None) {
                book.strings.push(book.pieces(&units, &changes));
            }
        }
        for part in of_kind(DRAWING_GROUP) {
            book.drawing_group.extend(part.body);
            part.append_more(&mut book.drawing_group);
        }
        // The entries for this workbook and for add-ins have no name.
        book.links_to_others = of_kind(OTHER_BOOK).any(|entry| entry.body.len() > 4);
        const MACROS: u8 = 6;
        let sheets = of_kind(SHEET).filter(|entry| entry.body.u8_at(5) != Some(MACROS));
        book.sheets = sheets.map(|it| book.entry(it)).collect::<Option<_>>().ok_or(damaged)?;
        Ok(book)
    }

    pub fn style(&self, id: u16) -> &Style {
        self.styles.get(usize::from(id)).unwrap_or(&self.fallback)
    }

    /// The string at the start of what is left of a record, whose length has `width` bytes.
    pub fn text(&self, mut record: Record, width: usize) -> Option<String> {
        Some(String::from_utf16_lossy(&record.take_string(width, self.code_page)?.0))
    }

    pub fn pieces(&self, units: &[u16], changes: &[Change]) -> Vec<Piece> {
        let (mut pieces, mut start, mut look) = (Vec::new(), 0, Look::default());
        for &(at, next) in changes.iter().chain(&[(units.len(), 0)]) {
            let end = at.clamp(start, units.len());
            if end > start {
                pieces.push(Piece { text: String::from_utf16_lossy(&units[start..end]), look });
            }
            (start, look) = (end, self.numbered_font(next));
        }
        pieces
    }

    fn entry(&self, entry: Record) -> Option<Entry> {
        Some(Entry {
            name: self.text(entry.skip(6)?, 1)?,
            offset: entry.body.size_at(0)?,
            is_hidden: entry.body.u8_at(4)? & 3 != 0,
        })
    }

    /// No font has the number 4.
    fn numbered_font(&self, id: u16) -> Look {
        self.fonts.get(usize::from(id - u16::from(id > 4))).copied().unwrap_or_default()
    }

    pub fn colour(&self, number: usize) -> Paint {
        sheet::numbered_colour(number, &self.palette)
    }

    fn font(&self, font: Record) -> Option<Look> {
        let mut look = Look {
            struck: Some(font.body.u16_at(2)? & 0x8 != 0),
            shift: Some(match font.body.u16_at(8)? {
                1 => Shift::Raised,
                2 => Shift::Lowered,
                _ => Shift::Level,
            }),
            font: self.text(font.skip(14)?, 1).as_deref().map(SymbolFont::named),
            ink: Some(match font.body.u16_at(4)? {
                AUTOMATIC_COLOUR => Paint::BLACK,
                number => self.colour(number.into()),
            }),
            ..Look::default()
        };
        look.set_size(f32::from(font.body.u16_at(0)?) / 20.0);
        Some(look)
    }

    fn fill(&self, style: &[u8]) -> Option<Paint> {
        let (pattern, colour) = match self.code_page {
            Some(_) => (style.u8_at(10)? & 0x3f, style.u8_at(8)?),
            None => (style.u8_at(17)? >> 2, style.u8_at(18)?),
        };
        Some(match pattern {
            0 => Paint::Clear,
            1 => self.colour(usize::from(colour & 0x7f)),
            _ => Paint::Unknown,
        })
    }
}
