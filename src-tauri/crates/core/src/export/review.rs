//! A review table as an Excel workbook: its values on one sheet, and their evidence on another.
//! Text is written as text, so none of it can be a formula.

use carrel_answer::{Kind, Value};
use carrel_text::{amounts, shortened};
use rust_xlsxwriter::{Color, Format, FormatAlign, Workbook, Worksheet, XlsxError};

use super::xlsx::date;
use crate::{
    api::{Cell, Review},
    wording,
};

/// A workbook's cell holds 32,767 units of UTF-16, and a character may take two.
const MOST_CHARACTERS: usize = 16_000;
/// In points. The second is the most that a workbook allows.
const LINE: usize = 15;
const TALLEST_ROW: usize = 409;
const DOUBTFUL: Color = Color::RGB(0xFA_F0D9);
/// Each with its width, in characters.
const EVIDENCE: [(&str, u16); 8] = [
    ("Document", 32),
    ("Question", 40),
    ("Answer", 24),
    ("Mark", 14),
    ("Place", 20),
    ("Quote", 80),
    ("Author", 34),
    ("Comment", 40),
];

pub(super) fn workbook(review: &Review) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    workbook.push_worksheet(values(review)?);
    workbook.push_worksheet(evidence(review)?);
    workbook.save_to_buffer()
}

fn values(Review { columns, rows, .. }: &Review) -> Result<Worksheet, XlsxError> {
    let width = |kind| if matches!(kind, Kind::Text | Kind::Quotation) { 50 } else { 22 };
    let headings = columns.iter().map(|it| (it.column.heading(), width(it.column.kind)));
    let headings = Vec::from_iter([EVIDENCE[0]].into_iter().chain(headings));
    let mut sheet = headed("Review", &headings, rows.len())?;
    for (row, line) in (1..).zip(rows) {
        let texts = [&line.file].into_iter().chain(line.cells.iter().map(|cell| &cell.text));
        fit(&mut sheet, row, texts.map(String::as_str), &headings)?;
        text(&mut sheet, row, 0, &line.file, &plain())?;
        for ((at, cell), column) in (1..).zip(&line.cells).zip(columns) {
            value(&mut sheet, row, at, cell, column.column.kind)?;
        }
    }
    let legend = "Shaded, in italics: neither the check nor a person has confirmed it. Quotes are on the next sheet.";
    sheet.write_string(rows.len() as u32 + 2, 0, legend)?;
    Ok(sheet)
}

fn evidence(Review { columns, rows, .. }: &Review) -> Result<Worksheet, XlsxError> {
    let mut sheet = headed("Evidence", &EVIDENCE, rows.len() * columns.len())?;
    let cells =
        rows.iter().flat_map(|line| line.cells.iter().zip(columns).map(move |it| (line, it)));
    for (row, (line, (cell, column))) in (1..).zip(cells) {
        let citations = cell
            .as_reply()
            .filter(wording::shows_answer)
            .map(|it| it.details.citations)
            .unwrap_or_default();
        let each = |part: fn(&_) -> String| Vec::from_iter(citations.iter().map(part)).join("\n");
        let (places, quotes) = (each(wording::source_place), each(wording::quote_with_header));
        let about = wording::about_cell(cell, &column.column).join(" ");
        let fields = [
            &line.file,
            &column.column.question,
            &cell.text,
            &cell.mark,
            &places,
            &quotes,
            &about,
            &cell.comment,
        ];
        (0..).zip(fields).try_for_each(|(at, field)| text(&mut sheet, row, at, field, &plain()))?;
        fit(&mut sheet, row, fields.into_iter().map(String::as_str), &EVIDENCE)?;
        value(&mut sheet, row, 2, cell, column.column.kind)?;
    }
    Ok(sheet)
}

/// With a header that stays in view and filters so many rows.
fn headed(name: &str, headings: &[(&str, u16)], rows: usize) -> Result<Worksheet, XlsxError> {
    let mut sheet = Worksheet::new();
    sheet.set_name(name)?.set_freeze_panes(1, 1)?.set_landscape().set_print_fit_to_pages(1, 0);
    sheet.autofilter(0, 0, rows as u32, headings.len() as u16 - 1)?;
    for (at, &(heading, width)) in (0..).zip(headings) {
        text(sheet.set_column_width(at, width)?, 0, at, heading, &plain().set_bold())?;
    }
    fit(&mut sheet, 0, headings.iter().map(|it| it.0), headings)?;
    Ok(sheet)
}

/// Makes a row tall enough for its texts. Not every program does that when it opens the file.
fn fit<'a>(
    sheet: &mut Worksheet,
    row: u32,
    texts: impl Iterator<Item = &'a str>,
    columns: &[(&str, u16)],
) -> Result<(), XlsxError> {
    let lines = |(text, &(_, width)): (&str, &(&str, u16))| -> usize {
        // A line that breaks at a word is seldom full.
        text.lines().map(|line| 1 + line.chars().count() * 6 / 5 / usize::from(width)).sum()
    };
    let height = LINE * texts.zip(columns).map(lines).max().unwrap_or(0).max(1);
    sheet.set_row_height(row, height.min(TALLEST_ROW) as u16).map(drop)
}

fn value(
    sheet: &mut Worksheet,
    row: u32,
    column: u16,
    cell: &Cell,
    kind: Kind,
) -> Result<(), XlsxError> {
    let style = if cell.is_doubtful {
        plain().set_italic().set_background_color(DOUBTFUL)
    } else {
        plain()
    };
    match (&cell.value, date(&cell.text).filter(|_| kind == Kind::Date)) {
        (Some(Value::Number(number)), _) => {
            sheet.write_number_with_format(
                row,
                column,
                *number,
                &style.set_num_format(number_format(*number, &cell.text)),
            )?;
        }
        (_, Some(date)) => {
            sheet.write_datetime_with_format(
                row,
                column,
                date,
                &style.set_num_format("yyyy-mm-dd"),
            )?;
        }
        _ => text(sheet, row, column, &cell.text, &style)?,
    }
    Ok(())
}

/// It shows the unit that the amount was `written` with. Only Carrel's own names of units get into it.
fn number_format(number: f64, written: &str) -> String {
    let decimals = number.to_string().split_once('.').map_or(0, |it| it.1.len().clamp(2, 6));
    let digits = format!("#,##0{}{}", if decimals > 0 { "." } else { "" }, "0".repeat(decimals));
    let amount = amounts(written).into_iter().next().unwrap_or_default();
    let period = amount.per.map(|unit| format!("\" per {}\"", unit.name)).unwrap_or_default();
    match amount.unit {
        Some(unit) if unit.is_money() && unit.size == 1.into() => {
            format!("\"{}\"{digits}{period}", unit.dimension)
        }
        Some(unit) if unit.is_percent() => format!("{digits}\"%\"{period}"),
        Some(unit) => format!("{digits}\" {}\"{period}", unit.name),
        None => digits,
    }
}

fn text(
    sheet: &mut Worksheet,
    row: u32,
    column: u16,
    text: &str,
    style: &Format,
) -> Result<(), XlsxError> {
    sheet.write_string_with_format(row, column, shortened(text, MOST_CHARACTERS), style).map(drop)
}

fn plain() -> Format {
    Format::new().set_text_wrap().set_align(FormatAlign::Top).set_align(FormatAlign::Left)
}
