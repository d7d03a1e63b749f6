//! Where the tables of a sheet or a CSV file start. Nothing marks that: a bank's export has a block
//! of titles above its header, and a sheet may hold one table under another.

use carrel_text::{Cell, Row, Standing};

use crate::{flow::block::Text, shape::headers};

/// How far down a first header can be.
const MOST_TITLE_ROWS: usize = 30;
/// How many rows of titles and of upper levels can lead up to the row that names the columns.
const MOST_LEADING_ROWS: usize = 5;

pub(super) struct Stack<'a> {
    pub text: &'a Text,
    pub rows: &'a [Row],
    /// For each row, whether an empty one is above it.
    pub gaps: Vec<bool>,
}

impl Stack<'_> {
    /// How many rows are titles and particulars, such as "Period: | March", above the first header.
    pub fn title_block(&self) -> usize {
        let top = &self.rows[..self.rows.len().min(MOST_TITLE_ROWS)];
        let widest = top.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let mut widest_above = 0;
        for (at, row) in top.iter().enumerate().filter(|(_, row)| !self.is_hidden(row)) {
            let width = row.cells.len();
            let is_wider = width > widest_above && 3 * width > 2 * widest;
            let is_under_titles = |at| top[..at].iter().all(|row| self.is_particular(row));
            if (is_wider || width == widest && is_under_titles(at)) && self.could_name_columns(at) {
                let start = self.top_of_header(at);
                // It may only be a row that has a remark beside the header's columns.
                let is_sure =
                    self.gaps[start] || is_under_titles(start) || self.values_under(at) > 1;
                return if is_sure { start } else { 0 };
            }
            widest_above = widest_above.max(width);
        }
        0
    }

    /// The first row of each later table, with its titles. `first` is that of the first.
    pub fn later_starts(&self, first: usize) -> Vec<usize> {
        let (mut starts, mut names) = (Vec::new(), None::<usize>);
        for at in (first..self.rows.len()).filter(|&at| self.could_name_columns(at)) {
            let Some(last) = names else {
                names = Some(at);
                continue;
            };
            let texts = |at: usize| {
                self.rows[at].cells.iter().filter(|it| it.columns.start > 0).map(|it| self.of(it))
            };
            let top = self.top_of_header(at);
            let titles = self.rows[..top].iter().rev().take(MOST_LEADING_ROWS);
            let titles = titles.take_while(|row| row.cells.len() == 1 && !self.has_values(row));
            let start = (top - titles.count()..=top).find(|&row| self.gaps[row] && row > last + 1);
            // A row of "n/a" is no header, and one that is repeated changes nothing.
            let is_varied = texts(at).zip(texts(at).skip(1)).all(|(a, b)| a != b);
            if let Some(start) = start
                && self.values_under(at) >= 2
                && is_varied
                && !texts(at).eq(texts(last))
            {
                starts.push(start);
                names = Some(at);
            }
        }
        starts
    }

    fn of(&self, cell: &Cell) -> &str {
        &self.text.letters[cell.bytes.clone()]
    }

    fn has_values(&self, row: &Row) -> bool {
        row.cells.iter().any(|cell| headers::is_value(self.of(cell)))
    }

    fn is_hidden(&self, row: &Row) -> bool {
        let stretches = &self.text.stretches;
        row.cells.iter().all(|cell| {
            let next =
                stretches.get(stretches.partition_point(|it| it.bytes.end <= cell.bytes.start));
            next.is_some_and(|it| it.bytes == cell.bytes && it.standing == Standing::Hidden)
        })
    }

    fn is_particular(&self, row: &Row) -> bool {
        let labels = row.cells.iter().filter(|cell| self.of(cell).ends_with([':', '：']));
        row.cells.len() == 1
            || (1..row.cells.len()).contains(&labels.count())
            || self.is_hidden(row)
    }

    fn could_name_columns(&self, at: usize) -> bool {
        let row = &self.rows[at];
        let is_name = |cell: &Cell| self.of(cell).contains(char::is_alphanumeric);
        at + 1 < self.rows.len()
            && row.cells.len() > 1
            && row.cells.iter().all(is_name)
            && !self.is_particular(row)
            && !self.has_values(row)
    }

    /// How many of a row's cells have an amount or a date under them.
    fn values_under(&self, at: usize) -> usize {
        let is_named = |cell: &&Cell| {
            self.rows[at]
                .cells
                .binary_search_by_key(&cell.columns.start, |it| it.columns.start)
                .is_ok()
        };
        let below = self.rows[at + 1].cells.iter().filter(is_named);
        below.filter(|cell| headers::is_value(self.of(cell))).count()
    }

    /// The first row of the header whose lowest level is row `at`.
    fn top_of_header(&self, at: usize) -> usize {
        let is_level = |&above: &usize| {
            let (cells, below) = (&self.rows[above].cells, &self.rows[above + 1].cells);
            let is_indented = |cells: &[Cell]| cells.first().is_some_and(|it| it.columns.start > 0);
            let is_grouped = cells.len() > 1
                && !self.is_particular(&self.rows[above])
                && (is_indented(below)
                    || cells.iter().skip(1).any(|cell| cell.columns.len() > 1)
                    || cells.iter().any(|cell| cell.height > 1)
                    || cells.windows(2).any(|pair| pair[0].columns.end < pair[1].columns.start));
            let has_amounts = cells.iter().any(|it| headers::is_amount(self.of(it)));
            let is_near = !self.gaps[above + 1] || is_indented(cells) && cells.len() > 1;
            is_near && !has_amounts && (is_grouped || is_indented(cells))
        };
        (0..at).rev().take(MOST_LEADING_ROWS).take_while(is_level).last().unwrap_or(at)
    }
}
