//! Keeps each value of a printed table under its header, in the text as it is in the grid. An empty
//! cell gets its bar, and a table that goes on from the page before gets that page's header.

use std::ops::Range;

use carrel_text::{Block, BlockKind, Cell, Grid, Row, Structure};

use super::sheet::BETWEEN_CELLS;
use crate::shape::{columns::Gutters, headers};

/// A first row with a longer cell is no header, but the rest of a table of prose.
const LONGEST_NAME: usize = 100;

/// A table that ends its page.
pub(super) struct OpenTable {
    pub gutters: Gutters,
    pub unit: Option<String>,
    /// The text and the columns of each cell, row by row.
    pub header: Vec<Vec<(String, Range<u16>)>>,
}

impl OpenTable {
    /// `None` if it has no header to pass on.
    pub fn of(text: &str, grid: &Grid, gutters: Gutters) -> Option<Self> {
        let cell = |cell: &Cell| (text[cell.bytes.clone()].to_owned(), cell.columns.clone());
        let rows = grid.rows[..grid.header_rows].iter();
        let header: Vec<Vec<_>> = rows.map(|row| row.cells.iter().map(cell).collect()).collect();
        let longest = header.iter().flatten().map(|(name, _)| name.len()).max()?;
        (longest <= LONGEST_NAME).then(|| Self { gutters, unit: grid.unit.clone(), header })
    }
}

/// Text that was put in, and where it moves the bytes after it.
#[derive(Default)]
pub(super) struct Insertions {
    /// Each place in the old text, and how much was put in up to and at it.
    shifts: Vec<(usize, usize)>,
    text: String,
    copied: usize,
}

impl Insertions {
    fn put(&mut self, old: &str, at: usize, new: &str) -> Range<usize> {
        self.text.push_str(&old[self.copied..at]);
        self.copied = at;
        self.text.push_str(new);
        self.shifts.push((at, self.text.len() - at));
        self.text.len() - new.len()..self.text.len()
    }

    fn shift(&self, counts: impl Fn(usize) -> bool) -> usize {
        self.shifts[..self.shifts.partition_point(|it| counts(it.0))].last().map_or(0, |it| it.1)
    }

    /// Without what was put in at either end.
    pub fn moved(&self, bytes: &Range<usize>) -> Range<usize> {
        let start = bytes.start + self.shift(|at| at <= bytes.start);
        start..start.max(bytes.end + self.shift(|at| at < bytes.end))
    }
}

/// `continued` is a table of the page before, and the block that goes on with it.
pub(super) fn align(
    text: &mut String,
    structure: &mut Structure,
    continued: Option<(usize, &OpenTable)>,
) -> Insertions {
    let mut new = Insertions::default();
    for (at, Block { bytes, kind, marker }) in structure.blocks.iter_mut().enumerate() {
        let BlockKind::Table(grid) = kind else {
            *bytes = new.moved(bytes);
            *marker = marker.as_ref().map(|marker| new.moved(marker));
            continue;
        };
        let header = continued.filter(|it| it.0 == at).map_or(&[][..], |it| &it.1.header);
        let mut rows: Vec<Row> =
            header.iter().map(|cells| put_row(cells, text, bytes.start, &mut new)).collect();
        for (at, row) in grid.rows.iter().enumerate() {
            rows.push(with_bars(row, at < grid.header_rows, text, &mut new));
        }
        *bytes = rows[0].bytes.start..rows[rows.len() - 1].bytes.end;
        grid.header_rows += header.len();
        grid.rows = rows;
    }
    for stretch in &mut structure.stretches {
        (stretch.bytes, stretch.words) = (new.moved(&stretch.bytes), new.moved(&stretch.words));
    }
    for landmark in &mut structure.landmarks {
        landmark.at = new.moved(&(landmark.at..landmark.at)).start;
    }
    if !new.shifts.is_empty() {
        new.put(text, text.len(), "");
        *text = std::mem::take(&mut new.text);
    }
    new
}

/// What stands before a cell: a bar for each column since the last cell's first.
fn bars(last: Option<u16>, column: u16) -> String {
    let bars = BETWEEN_CELLS.repeat(usize::from(column - last.unwrap_or(0)));
    if last.is_some() { bars } else { bars.trim_start().to_owned() }
}

fn put_row(cells: &[(String, Range<u16>)], old: &str, at: usize, new: &mut Insertions) -> Row {
    let start = new.put(old, at, "").start;
    let mut row: Vec<Cell> = Vec::new();
    for (words, columns) in cells {
        new.put(old, at, &bars(row.last().map(|last| last.columns.start), columns.start));
        let bytes = new.put(old, at, words);
        row.push(Cell { bytes, columns: columns.clone(), height: 1, raw: None });
    }
    Row { bytes: start..new.put(old, at, "\n").start, cells: row }
}

fn with_bars(row: &Row, is_header: bool, old: &str, new: &mut Insertions) -> Row {
    let start = new.moved(&row.bytes).start;
    // A lone label that is centred or indented is in no column.
    let is_label = matches!(&row.cells[..], [only]
        if !is_header && !headers::is_value(&old[only.bytes.clone()]) && only.columns.len() > 1);
    let mut cells: Vec<Cell> = Vec::with_capacity(row.cells.len());
    for cell in &row.cells {
        let last = cells.last().map(|last| last.columns.start);
        let bars = bars(last, cell.columns.start.max(last.unwrap_or(0)));
        let written = if last.is_some() { BETWEEN_CELLS.len() } else { 0 };
        if bars.len() > written && !is_label {
            new.put(old, cell.bytes.start, &bars[written..]);
        }
        cells.push(Cell { bytes: new.moved(&cell.bytes), ..cell.clone() });
    }
    Row { bytes: start..new.moved(&row.bytes).end, cells }
}
