//! A document's table as a spreadsheet holds it.

use std::ops::Range;

use carrel_error::{Error, Result};
use carrel_text::{Grid, Page};

use super::{
    csv::{BYTE_ORDER_MARK, inert, quoted},
    figures::{Figure, decimal_mark, figure},
};

/// With the empty ones. A few cells far apart could otherwise fill the memory.
const MOST_CELLS: usize = 20_000_000;
/// It follows a figure that OCR was unsure of.
pub(super) const DOUBT: &str = " [?]";

#[derive(Debug)]
pub(crate) struct Sheet {
    /// Each has its cells from left to right, without the empty ones.
    pub(super) rows: Vec<Vec<Entry>>,
    pub(super) header_rows: usize,
    /// Such as "in thousands", unless the header says it.
    pub(super) unit: Option<String>,
    width: usize,
}

#[derive(Debug, Clone)]
pub(super) struct Entry {
    pub columns: Range<usize>,
    /// What is struck or hidden keeps its marks, and so is no number.
    pub text: String,
    pub figure: Option<Figure>,
    pub is_doubtful: bool,
}

impl Sheet {
    /// From the parts of one table, in order. A header that they repeat is kept once.
    pub fn new(parts: &[(&Page, &Grid)]) -> Result<Self> {
        let rows = parts.iter().enumerate().flat_map(|(at, &(page, grid))| {
            let repeated = if at == 0 { 0 } else { grid.header_rows };
            grid.rows[repeated..].iter().map(move |row| (page, row))
        });
        let rows = Vec::from_iter(rows);
        let cells =
            || rows.iter().flat_map(|&(page, row)| row.cells.iter().map(move |it| (page, it)));
        // A column in which no cell starts would only take room.
        let mut starts = Vec::from_iter(cells().map(|(_, cell)| cell.columns.start));
        starts.sort_unstable();
        starts.dedup();
        if rows.len() * starts.len() > MOST_CELLS {
            return Err(Error::failed("This table is too large to be copied or saved"));
        }
        let column = |number: u16| starts.partition_point(|&start| start < number);
        let mark = decimal_mark(cells().map(|(page, cell)| &page.text[cell.bytes.clone()]));
        let header_rows = parts.first().map_or(0, |(_, grid)| grid.header_rows);

        let mut entries = vec![Vec::<Entry>::new(); rows.len()];
        for (at, (page, row)) in rows.iter().enumerate() {
            for cell in row.cells.iter().filter(|cell| !cell.bytes.is_empty()) {
                let text = page.marked(&cell.bytes);
                // A workbook's own value has the decimals that its format rounds away.
                let raw = cell.raw.as_ref().and_then(|raw| raw.parse().ok());
                let exact = |shown: Figure| Figure {
                    value: raw.filter(|raw: &f64| raw.is_finite()).unwrap_or(shown.value),
                    ..shown
                };
                let entry = Entry {
                    columns: column(cell.columns.start)..column(cell.columns.end),
                    figure: figure(&text, mark).filter(|_| at >= header_rows).map(exact),
                    is_doubtful: !page.doubted_figures(&cell.bytes).is_empty(),
                    text,
                };
                // Each row that a cell reaches gets its value, so that the rows can be sorted.
                let height = usize::from(cell.height).max(1);
                entries[at..].iter_mut().take(height).for_each(|row| row.push(entry.clone()));
            }
            // Its own cells came last, and go before any from above.
            entries[at].reverse();
            entries[at].sort_by_key(|entry| entry.columns.start);
            entries[at].dedup_by(|next, kept| next.columns.start < kept.columns.end);
        }
        let is_stated = |unit: &String| {
            entries.iter().take(header_rows).flatten().any(|entry| entry.text.contains(unit))
        };
        let unit =
            parts.first().and_then(|(_, grid)| grid.unit.clone()).filter(|it| !is_stated(it));
        Ok(Self { rows: entries, header_rows, unit, width: starts.len() })
    }

    pub(super) fn to_csv(&self) -> String {
        BYTE_ORDER_MARK.to_owned() + &self.separated(",", "\r\n")
    }

    /// With tabs between its cells, as spreadsheets take it from the clipboard.
    pub fn to_text(&self) -> String {
        self.separated("\t", "\n")
    }

    fn separated(&self, separator: &str, line_end: &str) -> String {
        // Where a semicolon parts fields, a formula could hide behind one.
        let field = |text: String| {
            let is_plain =
                !text.contains(separator) && !text.contains(['"', ';', '\t', '\n', '\r']);
            if is_plain { text } else { quoted(&text) }
        };
        let mut all = String::new();
        for row in &self.rows {
            let mut fields = vec![String::new(); self.width];
            for Entry { columns, text, figure, is_doubtful } in row {
                fields[columns.start] = field(match figure {
                    _ if *is_doubtful => inert(text) + DOUBT,
                    Some(_) => text.replace(['−', '–'], "-"),
                    None => inert(text),
                });
            }
            all.extend([&fields.join(separator), line_end]);
        }
        all.extend(self.unit.iter().map(|unit| field(format!("({unit})")) + line_end));
        all
    }
}

#[cfg(test)]
mod tests {
    use carrel_text::{BlockKind, testing::pages};

    use super::*;

    #[test]
    fn parts_are_joined_numbers_stay_numbers_and_nothing_is_a_formula_or_passes_for_live() {
        let mut pages = pages(&[
            "TH Site | Sum\nT North | −1,250\nT  | ¿40",
            "TH Site | Sum\nT =1+1 | ~~3~~ 4\nT [hidden: Old] | ",
        ]);
        let BlockKind::Table(grid) = &mut pages[0].structure.blocks[0].kind else { panic!() };
        (grid.rows[1].cells[0].height, grid.unit) = (2, Some("in thousands".into()));
        let parts = Vec::from_iter(pages.iter().map(|page| (page, page.table_at(0).unwrap())));
        let sheet = Sheet::new(&parts).unwrap();

        assert_eq!(
            sheet.to_csv(),
            "\u{feff}Site,Sum\r\nNorth,\"-1,250\"\r\nNorth,40 [?]\r\n'=1+1,~~3~~ 4\r\n\
             [hidden: Old],\r\n(in thousands)\r\n"
        );
        assert!(sheet.to_text().starts_with("Site\tSum\nNorth\t-1,250\n"));
    }
}
