//! The records that hold a sheet's values.

use std::borrow::Cow;

use super::{
    book::Book,
    formula, place,
    records::{Record, records},
};
use crate::{
    DocumentError, Format,
    flow::{
        Result,
        binary::Fields,
        sheet::{self, Piece, Place, Sheet, Value},
    },
};

const FORMULA: u16 = 0x06;
const SHORT_NUMBERS: u16 = 0xbd;
const RICH_TEXT: u16 = 0xd6;
const SHARED_TEXT: u16 = 0xfd;
const CALCULATOR: u16 = 0x1c1;
const NUMBER: u16 = 0x203;
const TEXT: u16 = 0x204;
const TRUTH_OR_ERROR: u16 = 0x205;
const FORMULAS_TEXT: u16 = 0x207;
const SHORT_NUMBER: u16 = 0x27e;

/// Writers that can't calculate give every formula 0 or no text. Excel signs what it calculated.
pub(super) fn is_calculated(stream: &[u8]) -> bool {
    records(stream).any(|Record { kind, body, .. }| {
        let is_placeholder =
            || matches!(body.part(6, 8), Some([0, 0, 0, 0, 0, 0, 0, 0] | [3, .., 255, 255]));
        kind == CALCULATOR || kind == FORMULA && !is_placeholder()
    })
}

/// What a record says that its cell holds.
enum Stored<'a> {
    Number(f64),
    Text(Cow<'a, [Piece]>),
    Word([Piece; 1]),
    Formula(String),
    /// A formula's text, which is in a later record.
    Awaited,
}

pub(super) struct Cells<'a> {
    book: &'a Book,
    is_calculated: bool,
    /// The place and the style of the formula whose text is still to come.
    waiting: Option<(Place, u16)>,
}

impl<'a> Cells<'a> {
    pub fn new(book: &'a Book, is_calculated: bool) -> Self {
        Self { book, is_calculated, waiting: None }
    }

    pub fn read(&mut self, record: Record, sheet: &mut Sheet) -> Result<()> {
        let (body, damaged) = (record.body, || DocumentError::Damaged(Format::Xls));
        match record.kind {
            SHORT_NUMBER | SHORT_NUMBERS => {
                let first = place(body).ok_or_else(damaged)?;
                for (column, &[a, b, number @ ..]) in
                    (first.column..).zip(body[4..].as_chunks::<6>().0)
                {
                    let stored = Stored::Number(short_number(i32::from_le_bytes(number)));
                    self.put(Place { column, ..first }, u16::from_le_bytes([a, b]), stored, sheet)?;
                }
                Ok(())
            }
            FORMULA | RICH_TEXT | SHARED_TEXT | NUMBER | TEXT | TRUTH_OR_ERROR => {
                let (place, style) = place(body).zip(body.u16_at(4)).ok_or_else(damaged)?;
                let stored = self.stored(record).ok_or_else(damaged)?;
                self.put(place, style, stored, sheet)
            }
            FORMULAS_TEXT if let Some((place, style)) = self.waiting.take() => {
                let text = Piece::plain(self.book.text(record, 2).ok_or_else(damaged)?);
                self.put(place, style, Stored::Text(vec![text].into()), sheet)
            }
            _ => Ok(()),
        }
    }

    fn put(&mut self, place: Place, style: u16, stored: Stored, sheet: &mut Sheet) -> Result<()> {
        let value = match &stored {
            Stored::Number(number) => Value::Number(*number),
            Stored::Text(pieces) => Value::Text(pieces),
            Stored::Word(word) => Value::Shown(word, None),
            Stored::Formula(formula) => Value::Formula(formula),
            Stored::Awaited => {
                self.waiting = Some((place, style));
                return Ok(());
            }
        };
        sheet.put(place, &value, self.book.style(style))
    }

    fn stored(&self, record: Record) -> Option<Stored<'a>> {
        let (book, value) = (self.book, record.body.get(6..)?);
        Some(match (record.kind, value) {
            (SHARED_TEXT, _) => Stored::Text(book.strings.get(value.size_at(0)?)?.into()),
            (TEXT | RICH_TEXT, _) => {
                let mut rest = record.skip(6)?;
                let (units, mut changes) = rest.take_string(2, book.code_page)?;
                let width = if book.code_page.is_some() { 1 } else { 2 };
                if record.kind == RICH_TEXT {
                    changes = rest.take(width).and_then(|count| rest.take_changes(count, width))?;
                }
                Stored::Text(book.pieces(&units, &changes).into())
            }
            (FORMULA, _) if !self.is_calculated => {
                let tokens = value.part(16, value.u16_at(14)?.into());
                let written =
                    tokens.filter(|_| book.code_page.is_none()).and_then(formula::written);
                Stored::Formula(written.unwrap_or_else(|| "(a formula)".into()))
            }
            (TRUTH_OR_ERROR, &[truth, 0, ..])
            | (FORMULA, &[1, _, truth, _, _, _, 255, 255, ..]) => {
                Stored::Word(sheet::truth(truth != 0))
            }
            (TRUTH_OR_ERROR, &[code, ..]) | (FORMULA, &[2, _, code, _, _, _, 255, 255, ..]) => {
                Stored::Word([Piece::plain(error(code))])
            }
            (FORMULA, [_, _, _, _, _, _, 255, 255, ..]) => Stored::Awaited,
            _ => Stored::Number(f64::from_le_bytes(*value.first_chunk()?)),
        })
    }
}

/// Its two lowest bits say whether the rest is whole or the top of a float, and if in hundredths.
fn short_number(bits: i32) -> f64 {
    let float = f64::from_bits(u64::from(bits.cast_unsigned() & !3) << 32);
    let number = if bits & 2 != 0 { f64::from(bits >> 2) } else { float };
    if bits & 1 != 0 { number / 100.0 } else { number }
}

fn error(code: u8) -> &'static str {
    match code {
        0x00 => "#NULL!",
        0x07 => "#DIV/0!",
        0x0f => "#VALUE!",
        0x17 => "#REF!",
        0x1d => "#NAME?",
        0x24 => "#NUM!",
        _ => "#N/A",
    }
}
