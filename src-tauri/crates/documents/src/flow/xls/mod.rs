//! Excel workbooks from 5.0 to 2003. The libraries for them give values, but no hidden rows, no
//! strikes and no raised marks, without which a sheet can't be told as it is seen.

mod book;
mod cells;
mod drawings;
mod formula;
mod records;

use std::collections::HashSet;

use book::Book;
use cells::Cells;
use drawings::Drawings;
use records::{END, Record, START, records};

use super::{
    Result,
    binary::Fields,
    compound::Compound,
    look::{Look, Paint},
    office_art,
    outline::Outline,
    sheet::{self, Area, Place, Sheet},
};
use crate::{DocumentError, Format, allowance::Allowance, extract::Reading};

const HEADER: u16 = 0x14;
const FOOTER: u16 = 0x15;
const COLUMNS: u16 = 0x7d;
const MERGES: u16 = 0xe5;
const BACKGROUND: u16 = 0xe9;
const RULES: u16 = 0x1b0;
const RULE: u16 = 0x1b1;
const ROW: u16 = 0x208;
const TABLE: u16 = 0x872;
/// In twentieths of a point. No text can be made out in a lower row.
const LOWEST_ROW: u16 = 40;

pub(super) fn read(bytes: &[u8], outline: &mut Outline, reading: &mut Reading) -> Result<()> {
    let damaged = || DocumentError::Damaged(Format::Xls);
    let mut file = Compound::open(bytes, Format::Xls)?;
    let stream = file.stream(if file.has("Workbook") { "Workbook" } else { "Book" })?;
    let book = Book::read(&stream)?;
    let pictures = office_art::picture_store(office_art::Record::at(&book.drawing_group, 0));
    let is_calculated = cells::is_calculated(&stream);
    let mut pictures_met = HashSet::new();
    // Any number of sheets can claim the same records.
    let mut unpacking = Allowance::of_unpacking(bytes);

    for entry in &book.sheets {
        let mut sheet = Sheet::new(&entry.name, entry.is_hidden, outline);
        let mut cells = Cells::new(&book, is_calculated);
        let mut drawings = Drawings::new(&book);
        let mut records = records(stream.get(entry.offset..).unwrap_or_default());
        let mut ruled = Vec::new();
        // For the sheet and then for a chart on it, whether it is a chart.
        let mut open = Vec::new();
        loop {
            let record = records.next().ok_or_else(damaged)?;
            unpacking.spend(record.size())?;
            match (record.kind, open.last()) {
                (START, _) => {
                    const CHART: u16 = 0x20;
                    open.push(record.body.u16_at(2) == Some(CHART));
                }
                (_, None) => return Err(damaged()),
                (END, Some(&is_chart)) => {
                    if is_chart {
                        drawings.end_chart(&mut sheet);
                    }
                    open.pop();
                }
                (_, Some(true)) => drawings.read_in_chart(record),
                _ => {
                    cells.read(record, &mut sheet)?;
                    drawings.read(record, &mut sheet);
                    read_layout(record, &book, &mut ruled, &mut sheet);
                }
            }
            if open.is_empty() {
                break;
            }
        }
        drawings.finish(&pictures, &mut pictures_met, &mut sheet)?;
        sheet.write(outline, reading)?;
    }
    Ok(())
}

/// `ruled` holds the areas that the next rules of conditional formatting are for.
fn read_layout(
    record: Record,
    book: &Book,
    ruled: &mut Vec<Area>,
    sheet: &mut Sheet,
) -> Option<()> {
    let body = record.body;
    let line = |at| body.u16_at(at).map(|line| usize::from(line) + 1);
    match record.kind {
        ROW => {
            let (flags, height) = (body.u8_at(12)?, body.u16_at(6)? & 0x7fff);
            let (is_hidden, has_own_height) = (flags & 0x20 != 0, flags & 0x40 != 0);
            if is_hidden || has_own_height && height < LOWEST_ROW {
                sheet.hidden_rows.push(line(0)?..=line(0)?);
            }
        }
        COLUMNS if body.u8_at(8)? & 1 != 0 || body.u16_at(4)? == 0 => {
            sheet.hidden_columns.push(line(0)?..=line(2)?);
        }
        MERGES => sheet.merges.extend(areas(body.get(2..)?)),
        BACKGROUND => sheet.painted.add(Area::ALL),
        TABLE => sheet.painted.add(areas(body.get(4..)?).next()?.top_row()),
        RULES => {
            *ruled = areas(body.get(14..)?).collect();
            ruled.iter().for_each(|&area| sheet.recoloured.add(area));
        }
        RULE if alters(body, book)? => ruled.drain(..).for_each(|area| sheet.restyled.add(area)),
        HEADER | FOOTER => {
            let code = book.text(record, if book.code_page.is_some() { 1 } else { 2 })?;
            sheet.margins.extend(sheet::printed_lines(&code));
        }
        _ => {}
    }
    Some(())
}

/// Whether a rule of conditional formatting would strike out, hide or reformat a cell.
fn alters(rule: &[u8], book: &Book) -> Option<bool> {
    let has = |bit: u32| Some(rule.u32_at(6)? & 1 << bit != 0);
    let (has_number_format, has_font, has_fill) = (has(25)?, has(26)?, has(29)?);
    if has_number_format || !has_font {
        return Some(has_number_format);
    }
    let font = rule.get(12..)?;
    let is_struck = font.u8_at(68)? & !font.u8_at(88)? & 0x80 != 0;
    let ink = Some(book.colour(font.size_at(80)?));
    let ground = has_fill.then_some(Paint::Unknown);
    Some(!Look { struck: Some(is_struck), ink, ground, ..Look::default() }.is_live())
}

/// The row and the column that a record starts with.
fn place(body: &[u8]) -> Option<Place> {
    let line = |at| body.u16_at(at).map(|line| usize::from(line) + 1);
    Some(Place { row: line(0)?, column: line(2)? })
}

fn areas(list: &[u8]) -> impl Iterator<Item = Area> {
    list.chunks_exact(8).filter_map(|area| {
        let line = |at| area.u16_at(at).map(|line| usize::from(line) + 1);
        Some(Area {
            first: Place { row: line(0)?, column: line(4)? },
            last: Place { row: line(2)?, column: line(6)? },
        })
    })
}

#[cfg(test)]
mod tests;
