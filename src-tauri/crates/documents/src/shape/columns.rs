//! The columns of a table, from where its cells stand.

use std::ops::Range;

/// A cell's left and right edges.
pub(crate) type Extent = (f32, f32);

/// The spaces between columns, from the left: the fewest such that every two neighbours in a row
/// have one between them. So it doesn't matter how cells are aligned, or which are empty.
#[derive(Clone)]
pub(crate) struct Gutters {
    gaps: Vec<Extent>,
    /// The columns that turned out to be one with the next.
    joined: Vec<usize>,
}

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
        Self { gaps: gutters, joined: Vec::new() }
    }

    /// A name that is set to the left over amounts that are set to the right may share no space
    /// with them. Joins each column that has only a name to a neighbour that has none, and tells
    /// whether there was any.
    pub fn join_names(&mut self, names: &[Extent], body: &[&[Extent]]) -> bool {
        let taken = |cells: &mut dyn Iterator<Item = Range<usize>>| {
            let mut taken = vec![false; self.columns()];
            cells.flatten().filter(|&at| at < self.columns()).for_each(|at| taken[at] = true);
            taken
        };
        let named = taken(&mut self.place(names).into_iter());
        let filled =
            taken(&mut body.iter().flat_map(|row| self.place(row)).filter(|it| it.len() == 1));
        let is_pair = |&at: &usize| {
            named[at] != named[at + 1] && filled[at] != named[at] && filled[at + 1] != named[at + 1]
        };
        self.joined = (1..named.len() - 1).filter(is_pair).collect();
        self.joined.dedup_by(|next, last| *next == *last + 1);
        !self.joined.is_empty()
    }

    pub fn columns(&self) -> usize {
        self.gaps.len() + 1 - self.joined.len()
    }

    /// The columns that each cell of a row covers: in order, and apart.
    pub fn place(&self, row: &[Extent]) -> Vec<Range<usize>> {
        let mut free = 0;
        let place = |&(left, right): &Extent| {
            let first = self.gaps.partition_point(|gutter| gutter.0 <= left);
            let last = self.gaps.partition_point(|gutter| gutter.1 < right);
            // A cell that lies within a gutter belongs to the nearer side.
            let is_nearer_left =
                last < first && left - self.gaps[last].0 < self.gaps[last].1 - right;
            let start = if is_nearer_left { last } else { first }.max(free);
            free = start.max(last) + 1;
            start..free
        };
        let joined = |column: usize| column - self.joined.partition_point(|&it| it < column);
        let mut cells: Vec<Range<usize>> = Vec::with_capacity(row.len());
        for columns in row.iter().map(place) {
            let start = joined(columns.start).max(cells.last().map_or(0, |last| last.start + 1));
            cells.last_mut().into_iter().for_each(|last| last.end = last.end.min(start));
            cells.push(start..joined(columns.end - 1).max(start) + 1);
        }
        cells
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
