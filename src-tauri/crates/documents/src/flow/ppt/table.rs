//! A table is stored as a group of rectangles and lines, so its grid is found from their edges.

use crate::flow::{
    binary::Fields,
    office_art::{Record, SHAPE, Shape},
    outline::Traits,
};

const PLACE_IN_GROUP: u16 = 0xf00f;
const MOST_COLUMNS: usize = 128;

pub(super) struct Cell<'a> {
    pub row: usize,
    pub column: usize,
    pub traits: Traits,
    pub shape: Shape<'a>,
}

pub(super) fn is_table(group: Record) -> bool {
    Shape::of(group).and_then(|it| it.value(0x39f)).is_some_and(|flags| flags & 1 != 0)
}

/// In reading order. None if the group is no table that PowerPoint could have made.
pub(super) fn cells(group: Record<'_>) -> Option<Vec<Cell<'_>>> {
    let placed = |record: Record<'_>| {
        let place = record.find(&[PLACE_IN_GROUP])?.body;
        let edges = [0, 4, 8, 12].map(|at| place.u32_at(at).unwrap_or(0).cast_signed());
        (edges[0] < edges[2] && edges[1] < edges[3]).then_some(edges)
    };
    let boxes: Vec<_> =
        group.all(SHAPE).skip(1).filter_map(|it| Some((placed(it)?, Shape(it)))).collect();
    let [lefts, tops] = [0, 1].map(|side| {
        let mut lines: Vec<i32> = boxes.iter().map(|(edges, _)| edges[side]).collect();
        lines.sort_unstable();
        lines.dedup();
        lines
    });
    // A cell may reach a hair past the start of the next.
    let span = |lines: &[i32], start: i32, end: i32| {
        let first = lines.partition_point(|&line| line < start);
        (first, lines.partition_point(|&line| line < end.saturating_sub(2)).max(first + 1) - first)
    };
    let cell = |([left, top, right, bottom], shape): ([i32; 4], _)| {
        let ((column, columns), (row, rows)) =
            (span(&lefts, left, right), span(&tops, top, bottom));
        Cell { row, column, traits: Traits { columns, rows, ..Traits::default() }, shape }
    };
    let mut cells: Vec<Cell> = boxes.into_iter().map(cell).collect();
    cells.sort_by_key(|cell| (cell.row, cell.column));
    Some(cells).filter(|cells| !cells.is_empty() && lefts.len() <= MOST_COLUMNS)
}
