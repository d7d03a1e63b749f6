//! The columns of a table, from where its cells stand.

use std::ops::Range;

/// A cell's left and right edges.
pub(crate) type Extent = (f32, f32);

/// The spaces between columns, from the left: the fewest such that every two neighbours in a row
/// have one between them. So it doesn't matter how cells are aligned, or which are empty.
#[derive(Clone)]
pub(crate) struct Gutters(Vec<Extent>);

impl Gutters {
    pub fn of<'a>(rows: impl Iterator<Item = &'a [Extent]>) -> Self {
        let between = |pair: &[Extent]| (pair[0].1.min(pair[1].0 - 0.01), pair[1].0);
        let mut gaps: Vec<Extent> = rows.flat_map(|row| row.windows(2).map(between)).collect();
        gaps.sort_by(|a, b| a.1.total_cmp(&b.1));
        let mut gutters: Vec<Extent> = Vec::new();
        for (left, right) in gaps {
            match gutters.last_mut() {
                Some(last) if left < last.1 => last.0 = last.0.max(left),
                _ => gutters.push((left, right)),
            }
        }
        Self(gutters)
    }

    pub fn columns(&self) -> usize {
        self.0.len() + 1
    }

    /// The columns that each cell of a row covers: in order, and apart.
    pub fn place(&self, row: &[Extent]) -> Vec<Range<usize>> {
        let mut free = 0;
        let place = |&(left, right): &Extent| {
            let first = self.0.partition_point(|gutter| gutter.0 <= left);
            let last = self.0.partition_point(|gutter| gutter.1 < right);
            // A cell that lies within a gutter belongs to the nearer side.
            let is_nearer_left = last < first && left - self.0[last].0 < self.0[last].1 - right;
            let start = if is_nearer_left { last } else { first }.max(free);
            free = start.max(last) + 1;
            start..free
        };
        row.iter().map(place).collect()
    }
}

/// Puts a cell at the end of a row. Past the last column that can be named, cells run together.
pub(crate) fn push_cell(
    cells: &mut Vec<carrel_text::Cell>,
    bytes: Range<usize>,
    columns: Range<usize>,
) {
    let narrow = |column: usize| u16::try_from(column).unwrap_or(u16::MAX);
    let columns = narrow(columns.start).min(u16::MAX - 1)..narrow(columns.end);
    match cells.last_mut() {
        Some(last) if last.columns.end == u16::MAX => last.bytes.end = bytes.end,
        last => {
            if let Some(last) = last {
                last.columns.end = last.columns.end.min(columns.start);
            }
            cells.push(carrel_text::Cell { bytes, columns, height: 1, raw: None });
        }
    }
}
