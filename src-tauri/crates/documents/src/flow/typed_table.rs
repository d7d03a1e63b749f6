//! Tables in plain text, whose cells are parted by bars, by tabs or by runs of spaces.

use super::{outline::Outline, text::columns};
use crate::shape::{
    self,
    columns::{Extent, Gutters},
};

/// Two lines can line up by chance.
const FEWEST_ALIGNED_ROWS: usize = 3;

/// The rows of a table, with their empty cells.
pub(super) struct Table<'a>(Vec<Vec<&'a str>>);

impl Table<'_> {
    pub fn write(&self, outline: &mut Outline) {
        outline.start_table();
        self.0.iter().for_each(|row| outline.row(row.iter().copied()));
        outline.end_table();
    }
}

/// Whether a line could be a table's row, or one of its rules.
pub(super) fn could_be_row(line: &str) -> bool {
    let line = line.trim();
    is_rule(line) || line.contains(['|', '\t']) || line.contains("  ")
}

fn is_rule(line: &str) -> bool {
    line.contains(['-', '=']) && line.chars().all(|c| "-=+|: ".contains(c)) && line.len() > 2
}

pub(super) fn parse<'a>(lines: &[&'a str]) -> Option<Table<'a>> {
    let lines: Vec<&str> = lines.iter().copied().filter(|line| !is_rule(line)).collect();
    let rows = parted(&lines, '|').or_else(|| parted(&lines, '\t')).or_else(|| aligned(&lines))?;
    // A list's text is often set off from its markers by a tab or by spaces.
    let is_item = |row: &Vec<&str>| matches!(row[..], [marker, text] if shape::is_hanging(marker, text, rows.len()));
    (!rows.iter().all(is_item)).then_some(Table(rows))
}

fn parted<'a>(lines: &[&'a str], separator: char) -> Option<Vec<Vec<&'a str>>> {
    if lines.len() < 2 || !lines.iter().all(|line| line.trim().contains(separator)) {
        return None;
    }
    let is_framed = lines.iter().all(|line| line.trim_start_matches(' ').starts_with(separator));
    let cells =
        |line: &&'a str| line.split(separator).skip(is_framed.into()).map(str::trim).collect();
    Some(lines.iter().map(cells).collect())
}

fn aligned<'a>(lines: &[&'a str]) -> Option<Vec<Vec<&'a str>>> {
    let (cells, extents): (Vec<_>, Vec<_>) = lines.iter().map(|line| spaced_cells(line)).unzip();
    let gutters = Gutters::of(extents.iter().map(Vec::as_slice));
    let most = cells.iter().map(Vec::len).max().filter(|_| lines.len() >= FEWEST_ALIGNED_ROWS)?;
    let row = |(cells, extents): (&Vec<&'a str>, &Vec<Extent>)| {
        let mut row = Vec::new();
        for (cell, columns) in cells.iter().zip(gutters.place(extents)) {
            // The wide spaces of prose don't line up, so they make columns that words run across.
            if columns.end > most || columns.len() > 1 {
                return None;
            }
            row.resize(columns.start, "");
            row.push(*cell);
        }
        Some(row)
    };
    cells.iter().zip(&extents).map(row).collect()
}

/// What stands between runs of two spaces or more, and where.
fn spaced_cells(line: &str) -> (Vec<&str>, Vec<Extent>) {
    let mut at = 0;
    let cell = |piece| {
        let piece: &str = piece;
        let (cell, start) = (piece.trim(), at + columns(piece) - columns(piece.trim_start()));
        at += columns(piece) + 2;
        (!cell.is_empty()).then(|| (cell, (start as f32, (start + columns(cell)) as f32)))
    };
    line.split("  ").filter_map(cell).unzip()
}
