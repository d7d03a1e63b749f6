//! Word's tables have no grid: each row says where the edges of its own cells are.

use super::changes::Row;
use crate::flow::{outline::Traits, table::Heights};

/// Edges that are no further apart look like one line. In twentieths of a point.
const SLACK: i16 = 60;
const MOST_COLUMNS: usize = 64;

/// The first column and the traits of each row's cells. A row comes with its count of cells.
pub(super) fn place(rows: &[(&Row, usize)]) -> Vec<Vec<(usize, Traits)>> {
    let lines = grid_lines(rows);
    let line_at = |edge: i16| lines.partition_point(|&line| line <= edge).saturating_sub(1);
    let mut placed = Vec::with_capacity(rows.len());
    let mut heights = Heights::default();
    for &(row, count) in rows.iter().rev() {
        heights.start_row();
        let mut cells: Vec<(usize, Traits)> = Vec::with_capacity(count);
        let (mut next, mut first_of_merged) = (0, 0);
        for index in 0..count {
            let cell = row.cells.get(index);
            let [left, right] = cell.map_or([0, 0], |cell| cell.edges.map(line_at));
            let column = left.max(next);
            next = right.max(column + 1);
            let rows = heights.of(column, cell.is_some_and(|cell| cell.joins_above));
            if index > 0 && cell.is_some_and(|cell| cell.joins_left) {
                let (start, traits) = &mut cells[first_of_merged];
                traits.columns = next - *start;
            } else {
                first_of_merged = index;
            }
            let (columns, is_header) = (next - column, row.is_header);
            cells.push((column, Traits { columns, rows, is_header, ..Traits::default() }));
        }
        placed.push(cells);
    }
    placed.reverse();
    placed
}

/// None if each cell is simply the next column.
fn grid_lines(rows: &[(&Row, usize)]) -> Vec<i16> {
    if rows.windows(2).all(|pair| pair[0].1 == pair[1].1) {
        return Vec::new();
    }
    let cells = rows.iter().flat_map(|(row, _)| &row.cells);
    let mut lines: Vec<i16> = cells.flat_map(|cell| cell.edges).collect();
    lines.sort_unstable();
    lines.dedup_by(|next, kept| next.saturating_sub(*kept) <= SLACK);
    if lines.len() > MOST_COLUMNS { Vec::new() } else { lines }
}
