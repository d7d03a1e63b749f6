//! A table as an Excel workbook. Text is written as text, so none of it can be a formula.

use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, Worksheet, XlsxError};

use super::{
    figures::Figure,
    sheet::{DOUBT, Entry, Sheet},
};

/// In pixels.
const WIDEST_COLUMN: u32 = 420;

pub(super) fn workbook(sheet: &Sheet) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    let cells = workbook.add_worksheet();
    for (row, entries) in (0..).zip(&sheet.rows) {
        let is_header = (row as usize) < sheet.header_rows;
        let style = if is_header { Format::new().set_bold() } else { Format::new() };
        entries.iter().try_for_each(|entry| write(cells, row, entry, style.clone()))?;
    }
    cells.set_autofit_max_width(WIDEST_COLUMN).autofit();
    if let Some(unit) = &sheet.unit {
        cells.write_string(sheet.rows.len() as u32 + 1, 0, format!("({unit})"))?;
    }
    workbook.save_to_buffer()
}

fn write(cells: &mut Worksheet, row: u32, entry: &Entry, style: Format) -> Result<(), XlsxError> {
    let Entry { columns, text, figure, is_doubtful } = entry;
    let [column, last] = [columns.start, columns.end - 1].map(|column| column as u16);
    if last > column {
        cells.merge_range(row, column, row, last, "", &style)?;
    }
    let doubt = if *is_doubtful { DOUBT } else { "" };
    if let Some(Figure { value, format }) = figure {
        let marked = format.split(';').map(|part| format!("{part}\"{doubt}\""));
        let format = if *is_doubtful { Vec::from_iter(marked).join(";") } else { format.clone() };
        cells.write_number_with_format(row, column, *value, &style.set_num_format(format))?;
    } else if let Some(date) = date(text).filter(|_| !is_doubtful) {
        cells.write_datetime_with_format(row, column, date, &style.set_num_format("yyyy-mm-dd"))?;
    } else {
        cells.write_string_with_format(row, column, [text, doubt].concat(), &style)?;
    }
    Ok(())
}

/// Only "2031-05-03" is the same day in every country.
pub(super) fn date(text: &str) -> Option<ExcelDateTime> {
    let [year, month, day] = Vec::from_iter(text.split('-'))[..] else { return None };
    let date = ExcelDateTime::from_ymd(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?);
    date.ok().filter(|_| [year, month, day].map(str::len) == [4, 2, 2])
}
