//! Written lines to the blocks of a page.

use std::ops::Range;

use carrel_text::{Block, BlockKind, Grid, Row, trimmed};

use super::{columns::OpenTable, rows::TALLEST_CELL};
use crate::shape::{
    self, Blocks,
    columns::{self, Extent, Gutters},
    headers,
    markers::{self, Mark},
    units,
};

/// So many short lines between two rows label a group of rows: "Current assets:".
const MOST_LABELS: usize = 2;

/// A line of the page's text: a table's row, or printed lines that were joined.
pub(super) struct Written {
    pub bytes: Range<usize>,
    /// The bytes of each cell, and where each stands. Prose has one.
    pub cells: Vec<Range<usize>>,
    pub extents: Vec<Extent>,
    /// No blank line stands before it.
    pub goes_on: bool,
    pub is_furniture: bool,
    /// The size of its type over that of the body's.
    pub scale: f32,
}

impl Written {
    fn is_row(&self) -> bool {
        self.cells.len() > 1 && !self.is_furniture
    }

    fn has_values(&self, text: &str) -> bool {
        self.cells.iter().any(|cell| headers::is_value(&text[cell.clone()]))
    }

    fn could_be_label(&self, text: &str) -> bool {
        let line = &text[self.bytes.clone()];
        let mark = markers::leading(line).map(|marker| marker.mark);
        !self.is_furniture
            && shape::is_short(line)
            && !matches!(mark, Some(Mark::Part { .. } | Mark::Caption))
    }
}

pub(super) struct Found {
    pub blocks: Vec<Block>,
    /// The block that goes on with the table of the page before.
    pub continued: Option<usize>,
    /// The table that ends the page.
    pub last_table: Option<(usize, Gutters)>,
}

/// `above` is the table that ended the page before.
pub(super) fn blocks(text: &str, lines: &[Written], above: Option<&OpenTable>) -> Found {
    let mut blocks = Blocks::default();
    let (mut continued, mut last_table) = (None, None);
    let is_margin = |lines: &[Written]| {
        let mut body = lines.iter().filter(|line| !line.is_furniture);
        body.clone().count() <= MOST_LABELS && body.all(|line| line.could_be_label(text))
    };
    let mut rest = lines;
    while !rest.is_empty() {
        let first_row = rest.iter().position(Written::is_row).unwrap_or(rest.len());
        let end = first_row + table_length(text, &rest[first_row..]);
        let mut gutters = Gutters::of(rest[first_row..end].iter().map(|row| &row.extents[..]));
        let start = first_row - heads_above(text, &rest[..end], first_row, &gutters);
        for line in &rest[..start] {
            let (bytes, goes_on) = (line.bytes.clone(), line.goes_on);
            match blocks.last_mut() {
                Some(last) if line.is_furniture && last.kind == BlockKind::Furniture => {
                    last.bytes.end = bytes.end;
                }
                _ if line.is_furniture => blocks.push(bytes, BlockKind::Furniture, 0),
                _ => blocks.guess(text, shape::Line { bytes, goes_on, scale: line.scale }),
            }
        }
        if start < end {
            let rows = &rest[start..end];
            let mut grid = grid(text, rows, &gutters);
            if let Some((names, body)) = rows.split_at_checked(grid.header_rows)
                && let (Some(names), false) = (names.last(), body.is_empty())
                && gutters.join_names(
                    &names.extents,
                    &Vec::from_iter(body.iter().map(|row| &row.extents[..])),
                )
            {
                grid = self::grid(text, rows, &gutters);
            }
            grid.unit = units::of(text, &grid, blocks.latest(text));
            let is_first = rest.len() == lines.len() && is_margin(&rest[..start]);
            if let Some(above) = above.filter(|it| is_first && goes_on(it, text, rows, &grid)) {
                (continued, gutters) = (Some(blocks.count()), above.gutters.clone());
                let unit = grid.unit.or_else(|| above.unit.clone());
                grid = Grid { header_rows: 0, unit, ..self::grid(text, rows, &gutters) };
            }
            last_table = is_margin(&rest[end..]).then(|| (blocks.count(), gutters));
            blocks.push(
                rest[start].bytes.start..rest[end - 1].bytes.end,
                BlockKind::Table(grid),
                0,
            );
        }
        rest = &rest[end..];
    }
    Found { blocks: blocks.finish(), continued, last_table }
}

/// Whether rows stand in the columns of the table above, with no header of their own.
fn goes_on(above: &OpenTable, text: &str, rows: &[Written], own: &Grid) -> bool {
    let columns = above.gutters.columns();
    let fits = |row: &Written| {
        above.gutters.place(&row.extents).iter().all(|cell| cell.len() == 1 && cell.end <= columns)
    };
    let widest = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    // In a table of words, any first row looks like a header.
    let is_repeated = |cell: &Range<usize>| {
        above.header.iter().flatten().any(|(name, _)| *name == text[cell.clone()])
    };
    let is_of_words = columns > 2
        && widest == columns
        && !rows.iter().any(|row| row.has_values(text))
        && !rows[0].cells.iter().any(is_repeated);
    (own.header_rows == 0 || is_of_words)
        && widest * 2 >= columns
        && rows.iter().filter(|row| row.is_row()).all(fits)
}

/// How many lines, from a first row, make one table.
fn table_length(text: &str, lines: &[Written]) -> usize {
    let Some(first) = lines.first() else { return 0 };
    let (mut length, mut has_values) = (1, first.has_values(text));
    loop {
        let rest = &lines[length..];
        // Lines that hang under a later column are the rest of a cell.
        let stub = lines[length - 1].extents[0].1;
        let hangs = |line: &&Written| line.goes_on && !line.is_row() && line.extents[0].0 > stub;
        let hanging = rest.iter().take(TALLEST_CELL).take_while(hangs).count();
        let after = &rest[hanging..];
        let Some(labels) = after.iter().take(MOST_LABELS + 1).position(Written::is_row) else {
            return length;
        };
        let (between, next) = (&after[..labels], &after[labels]);
        let is_apart = !next.goes_on || hanging + labels > 0;
        let is_large = |line: &Written| line.scale > 1.14 * next.scale.max(1.0);
        let is_new_header = has_values && is_apart && names_columns(text, next);
        if is_new_header || between.iter().any(|line| !line.could_be_label(text) || is_large(line))
        {
            return length;
        }
        has_values |= next.has_values(text);
        length += hanging + labels + 1;
    }
}

/// Dashes stand for amounts, so a header has words or years in every cell.
fn names_columns(text: &str, row: &Written) -> bool {
    !row.has_values(text)
        && row.cells.iter().all(|cell| text[cell.clone()].contains(char::is_alphanumeric))
}

/// How many lines above the first row head several of its columns, as "Year ended" does. They stand
/// clear of the first column, and not in the middle as a title would.
fn heads_above(text: &str, lines: &[Written], first_row: usize, gutters: &Gutters) -> usize {
    let extents = lines[first_row..].iter().flat_map(|row| &row.extents);
    let (left, right) = extents.fold((f32::MAX, f32::MIN), |(l, r), it| (l.min(it.0), r.max(it.1)));
    let is_head = |pair: &&[Written]| {
        let (line, below) = (&pair[0], &pair[1]);
        let (start, end) = line.extents[0];
        below.goes_on
            && line.could_be_label(text)
            && gutters.place(&line.extents)[0].start > 0
            && start.midpoint(end) > left + 0.56 * (right - left)
    };
    let above = lines.get(..=first_row).unwrap_or_default();
    above.windows(2).rev().take(MOST_LABELS).take_while(is_head).count()
}

fn grid(text: &str, lines: &[Written], gutters: &Gutters) -> Grid {
    let row = |line: &Written| {
        let mut cells = Vec::with_capacity(line.cells.len());
        for (bytes, columns) in line.cells.iter().zip(gutters.place(&line.extents)) {
            let bytes = trimmed(text, bytes.clone());
            if !bytes.is_empty() {
                columns::push_cell(&mut cells, bytes, columns);
            }
        }
        Row { bytes: line.bytes.clone(), cells }
    };
    let rows: Vec<Row> = lines.iter().map(row).collect();
    Grid { header_rows: headers::of_printed(text, &rows), rows, unit: None }
}
