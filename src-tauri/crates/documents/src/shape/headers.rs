//! How many of a table's first rows name its columns.

use carrel_text::{Cell, Row};

use super::units;

const MOST_ROWS: usize = 5;

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Words,
    Year,
    Date,
    Amount,
}

fn content(cell: &str) -> Content {
    let is_digit = |c: char| c.is_ascii_digit();
    // A note's mark may follow a year: "2024(1)" or "2024^1".
    let digits = cell.split(|c| !is_digit(c)).next().unwrap_or_default();
    let is_year = digits.len() == 4 && ("1900".."2100").contains(&digits);
    let after = &cell[digits.len()..];
    let is_price =
        cell.strip_prefix(['$', '£', '€']).is_some_and(|it| it.trim_start().starts_with(is_digit));
    if is_price && !units::is_unit(cell) {
        Content::Amount
    } else if cell.contains(char::is_alphabetic) || !cell.contains(is_digit) || units::is_unit(cell)
    {
        Content::Words
    } else if is_year && (!after.contains(is_digit) || after.trim_start().starts_with(['(', '^'])) {
        Content::Year
    } else if !digits.is_empty() && (after.starts_with(['-', '/', '–']) || is_dotted_date(cell)) {
        Content::Date
    } else {
        Content::Amount
    }
}

fn is_dotted_date(cell: &str) -> bool {
    matches!(cell.split('.').map(str::len).collect::<Vec<_>>()[..], [1 | 2, 1 | 2, 2 | 4])
}

/// Whether a cell of this text is a figure, and not a name or a year.
pub(crate) fn is_value(cell: &str) -> bool {
    matches!(content(cell), Content::Amount | Content::Date)
}

pub(crate) fn is_amount(cell: &str) -> bool {
    content(cell) == Content::Amount
}

struct Table<'a> {
    text: &'a str,
    rows: &'a [Row],
}

impl Table<'_> {
    fn content(&self, cell: &Cell) -> Content {
        content(&self.text[cell.bytes.clone()])
    }

    fn below(&self, row: usize, cell: &Cell) -> Option<Content> {
        let cells = &self.rows.get(row + 1)?.cells;
        let at = cells.binary_search_by_key(&cell.columns.start, |cell| cell.columns.start).ok()?;
        Some(self.content(&cells[at]))
    }

    /// A date above amounts names their column. Above another date it is a value.
    fn has_values(&self, row: usize) -> bool {
        self.rows[row].cells.iter().any(|cell| match self.content(cell) {
            Content::Amount => true,
            Content::Date => self.below(row, cell) == Some(Content::Date),
            _ => false,
        })
    }

    /// The rows above the first values, less the labels under them, such as "Current assets:".
    fn above_values(&self) -> Option<usize> {
        let first = (0..self.rows.len().min(MOST_ROWS + 1)).find(|&row| self.has_values(row))?;
        Some(self.rows[..first].iter().rposition(|row| !is_label(row)).map_or(0, |last| last + 1))
    }

    /// Whether a row says more about the columns that the row above it names.
    fn refines(&self, at: usize) -> bool {
        let (above, row) = (&self.rows[at - 1], &self.rows[at]);
        let is_period_or_unit = |cell: &Cell| {
            cell.columns.start > 0 && matches!(self.content(cell), Content::Year | Content::Date)
                || units::is_unit(&self.text[cell.bytes.clone()])
        };
        above.cells.len() < row.cells.len()
            || above.cells.iter().any(|cell| cell.columns.len() > 1 || cell.height > 1)
            || !has_stub(row)
            || row.cells.iter().any(is_period_or_unit)
    }

    /// For a table of words: up to its first row of several cells, if any row is under that.
    fn up_to_first_full_row(&self) -> usize {
        let full = self.rows.iter().take(MOST_ROWS).position(|row| row.cells.len() > 1);
        full.map(|at| at + 1).filter(|&count| count < self.rows.len()).unwrap_or(0)
    }
}

fn has_stub(row: &Row) -> bool {
    row.cells.first().is_some_and(|cell| cell.columns.start == 0)
}

fn is_label(row: &Row) -> bool {
    matches!(&row.cells[..], [only] if only.columns.start == 0)
}

/// In print a header's lines are rows of their own, and a table that starts with values goes on
/// from the page before.
pub(crate) fn of_printed(text: &str, rows: &[Row]) -> usize {
    let table = Table { text, rows };
    let Some(most) = table.above_values() else { return table.up_to_first_full_row() };
    let is_body = |&at: &usize| has_stub(&rows[at - 1]) && !table.refines(at);
    (2..most).find(is_body).unwrap_or(most)
}

/// Where the cells are known, a second row belongs to the header only if it has a reason to.
pub(crate) fn of_whole(text: &str, rows: &[Row]) -> usize {
    let table = Table { text, rows };
    let least = table.up_to_first_full_row();
    let Some(most) = table.above_values() else { return least };
    if most < least {
        // Some columns are named by figures. The others then have words above their amounts.
        let is_name = |cell: &Cell| {
            text[cell.bytes.clone()].contains(char::is_alphabetic)
                && table.below(least - 1, cell) == Some(Content::Amount)
        };
        let (first, second) = (&rows[least - 1], &rows[least]);
        let is_header = first.cells.iter().any(is_name) || !has_stub(first) && has_stub(second);
        return if is_header { least } else { most };
    }
    (least.max(1)..most).find(|&at| !table.refines(at)).unwrap_or(most)
}
