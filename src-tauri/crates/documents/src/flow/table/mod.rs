//! A table as a reader meets it, cell by cell, and the blocks that it comes to.

mod heights;
mod spread;
mod stacked;

use std::mem;

use carrel_text::{Grid, Row};
pub(super) use heights::Heights;
pub(super) use spread::spread;
use stacked::Stack;

use super::block::{Block, Kind, Text, moved};
use crate::shape::{self, columns, headers};

pub(super) const BETWEEN_CELLS: &str = " | ";
/// A table whose cell holds more than this only arranges the page.
const LONGEST_CELL: usize = 1500;
/// More rows of one cell are a column, and not the lines of a box.
const MOST_BOXED_LINES: usize = 3;

/// What a format says of a cell besides its text. The places that it covers are empty cells.
#[derive(Default)]
pub(super) struct Traits {
    pub columns: usize,
    pub rows: usize,
    pub is_header: bool,
    pub raw: Option<String>,
}

#[derive(Default)]
pub(super) struct Table {
    /// A spreadsheet, which never stands in for a list.
    is_data: bool,
    /// The cells of the open row, and whether the last is open itself.
    cells: Vec<(Vec<Block>, Traits)>,
    in_cell: bool,
    /// For each column, the number of the first row that no cell above reaches.
    covered: Vec<usize>,
    rows_met: usize,
    text: Text,
    rows: Vec<Row>,
    /// The number that each of `rows` has in the file, empty rows included, and whether the file
    /// calls it a header.
    origins: Vec<(usize, bool)>,
}

impl Table {
    pub fn new(is_data: bool) -> Self {
        Self { is_data, ..Self::default() }
    }

    pub fn start_cell(&mut self, traits: Traits) {
        if traits.rows > 1 {
            let columns = self.cells.len()..self.cells.len() + traits.columns.max(1);
            self.covered.resize(self.covered.len().max(columns.end), 0);
            self.covered[columns].fill(self.rows_met + traits.rows);
        }
        self.cells.push((Vec::new(), traits));
        self.in_cell = true;
    }

    pub fn is_next_cell_covered(&self) -> bool {
        self.covered.get(self.cells.len()).is_some_and(|&end| self.rows_met < end)
    }

    pub fn open_cell(&mut self) -> Option<&mut Vec<Block>> {
        self.cells.last_mut().filter(|_| self.in_cell).map(|(blocks, _)| blocks)
    }

    /// Gives the blocks that are whole now, if the row turns out not to be one.
    pub fn end_row(&mut self) -> Vec<Block> {
        let mut cells = mem::take(&mut self.cells);
        self.in_cell = false;
        self.rows_met += 1;
        let filled = cells.iter().rposition(|(blocks, _)| !blocks.is_empty());
        cells.truncate(filled.map_or(0, |last| last + 1));
        let arranges = |(blocks, _): &(Vec<Block>, Traits)| {
            let bytes: usize = blocks.iter().filter_map(Block::text).map(Text::len).sum();
            blocks.iter().any(|block| matches!(block, Block::Table(..)))
                || blocks.len() > 1 && (bytes > LONGEST_CELL || cells.len() == 1)
        };
        if cells.iter().any(arranges) {
            let mut blocks = self.take_blocks();
            blocks.extend(cells.into_iter().flat_map(|(blocks, _)| blocks));
            return blocks;
        }
        if !cells.is_empty() {
            self.write_row(cells);
        }
        Vec::new()
    }

    fn write_row(&mut self, cells: Vec<(Vec<Block>, Traits)>) {
        let text = &mut self.text;
        if !self.rows.is_empty() {
            text.letters.push('\n');
        }
        let start = text.len();
        let mut row = Vec::with_capacity(cells.len());
        let mut is_header = true;
        for (column, (blocks, traits)) in cells.into_iter().enumerate() {
            if column > 0 {
                part_cells(text, start);
            }
            let cell_start = text.len();
            for (index, part) in blocks.iter().filter_map(Block::text).enumerate() {
                if index > 0 {
                    text.letters.push(' ');
                }
                text.copy_on_one_line(part);
            }
            if text.len() > cell_start {
                let columns = column..column + traits.columns.max(1);
                columns::push_cell(&mut row, cell_start..text.len(), columns);
                is_header &= traits.is_header;
                if let Some(cell) = row.last_mut() {
                    cell.height = u16::try_from(traits.rows.max(1)).unwrap_or(u16::MAX);
                    cell.raw = traits.raw;
                }
            }
        }
        self.rows.push(Row { bytes: start..text.len(), cells: row });
        self.origins.push((self.rows_met, is_header));
    }

    /// The rows so far: as tables under their titles, or as the paragraphs that they only set out.
    pub fn take_blocks(&mut self) -> Vec<Block> {
        let (text, mut rows) = (mem::take(&mut self.text), mem::take(&mut self.rows));
        let origins = mem::take(&mut self.origins);
        for (at, row) in rows.iter_mut().enumerate() {
            for cell in row.cells.iter_mut().filter(|cell| cell.height > 1) {
                let end = origins[at].0 + usize::from(cell.height);
                cell.height = origins[at..].partition_point(|(number, _)| *number < end) as u16;
            }
        }
        let hangs = |row: &Row| match &row.cells[..] {
            [marker, rest] => {
                let [marker, rest] = [marker, rest].map(|it| &text.letters[it.bytes.clone()]);
                shape::is_hanging(marker, rest, rows.len())
            }
            _ => false,
        };
        if !self.is_data && rows.iter().all(hangs) {
            return rows.iter().map(|row| paragraph(&text, row)).collect();
        }
        if !self.is_data {
            return titled(&text, rows, &origins);
        }

        let has_gap = |at: usize| at > 0 && origins[at].0 > origins[at - 1].0 + 1;
        let gaps = (0..rows.len()).map(has_gap).collect();
        let stack = Stack { text: &text, rows: &rows, gaps };
        let first = stack.title_block();
        let starts = [first].into_iter().chain(stack.later_starts(first)).rev();
        let mut parts = Vec::from_iter(starts.map(|at| titled(&text, rows.split_off(at), &[])));
        // Particulars are no table, unless they have more to them than a name and a value.
        parts.push(match rows.iter().all(|row| row.cells.len() <= 2) {
            true => rows.iter().map(|row| paragraph(&text, row)).collect(),
            false => titled(&text, rows, &[]),
        });
        parts.into_iter().rev().flatten().collect()
    }
}

/// Ends a cell of the row that starts at byte `start`.
fn part_cells(text: &mut Text, start: usize) {
    let is_first = text.len() == start;
    text.letters.push_str(&BETWEEN_CELLS[usize::from(is_first)..]);
}

fn paragraph(text: &Text, row: &Row) -> Block {
    let mut own = Text::default();
    for cell in &row.cells {
        let has_digit = |c: Option<char>| c.is_some_and(char::is_numeric);
        let would_fuse = has_digit(own.letters.chars().next_back())
            && has_digit(text.letters[cell.bytes.clone()].chars().next());
        if own.len() > 0 {
            own.letters.push_str(if would_fuse { BETWEEN_CELLS } else { " " });
        }
        own.copy(text, cell.bytes.clone());
    }
    Block::Text { kind: Kind::Paragraph, text: own, marker: 0 }
}

/// Some rows as a table under its titles.
fn titled(text: &Text, mut rows: Vec<Row>, origins: &[(usize, bool)]) -> Vec<Block> {
    let is_title = |row: &&Row| matches!(&row.cells[..], [only] if only.columns.start == 0 && only.height == 1);
    let titles = match rows.iter().take_while(is_title).count() {
        all if all == rows.len() && all > MOST_BOXED_LINES => 0,
        titles => titles,
    };
    let mut blocks: Vec<Block> = rows.drain(..titles).map(|row| paragraph(text, &row)).collect();
    if !rows.is_empty() {
        let declared = origins.iter().skip(titles).take_while(|(_, is_header)| *is_header).count();
        let header_rows = match (1..rows.len()).contains(&declared) {
            true => declared,
            false => headers::of_whole(&text.letters, &rows),
        };
        blocks.extend(unstacked(text, rows, header_rows));
    }
    blocks
}

/// A sheet may hold one table under another, with the same columns under another title or period.
/// A row of the second must not be shown under the header of the first.
fn unstacked(text: &Text, mut rows: Vec<Row>, header_rows: usize) -> Vec<Block> {
    let line = |row: &Row| &text.letters[row.bytes.clone()];
    let has_values =
        |row: &Row| row.cells.iter().any(|it| headers::is_value(&text.letters[it.bytes.clone()]));
    let (mut starts, mut header, mut at) = (Vec::new(), &rows[..header_rows], header_rows);
    while let (Some(names), Some(next)) = (header.last(), rows.get(at..at + header_rows)) {
        let is_header = next.last().map(line) == Some(line(names))
            && !next.iter().map(line).eq(header.iter().map(line))
            && !next[..header_rows - 1].iter().any(has_values);
        if is_header {
            starts.push(at);
            header = next;
        }
        at += if is_header { header_rows } else { 1 };
    }
    let mut tables = Vec::new();
    for start in starts.into_iter().rev().chain([0]) {
        let (mut rows, mut own) = (rows.split_off(start), Text::default());
        let bytes = rows[0].bytes.start..rows[rows.len() - 1].bytes.end;
        own.copy(text, bytes.clone());
        for row in &mut rows {
            row.bytes = moved(&row.bytes, &bytes, 0);
            row.cells.iter_mut().for_each(|cell| cell.bytes = moved(&cell.bytes, &bytes, 0));
        }
        tables.push(Block::Table(own, Grid { rows, header_rows, unit: None }));
    }
    tables.reverse();
    tables
}

#[cfg(test)]
mod tests;
