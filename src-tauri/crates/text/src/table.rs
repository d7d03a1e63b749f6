//! A table as a reader takes it: each value with the names of its row and its column, and its unit.

use std::ops::Range;

use rust_decimal::Decimal;

use crate::{
    Amount, Cell, Grid, Language, Page, Row, Sign, Sort, Unit, amounts, amounts_in, facts_in,
    numerals::is_digit, units::scale_named_in,
};

const MOST_HEADER_ROWS: usize = 5;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Table {
    /// Each column's name, from all rows of the header.
    pub columns: Vec<String>,
    /// Without the header, and without rows that are all struck or hidden.
    pub lines: Vec<Line>,
    pub unit: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Line {
    pub bytes: Range<usize>,
    /// Its first cell, unless that is a figure.
    pub label: String,
    /// The last row above it that holds only a label.
    pub section: String,
    /// The cells that have live text, the label's too.
    pub entries: Vec<Entry>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Entry {
    pub bytes: Range<usize>,
    pub column: usize,
    pub text: String,
    /// Set if the cell is one figure. It has the scale and the unit that the table gives it.
    pub amount: Option<Amount>,
    /// A spreadsheet's own value, where the text shows it rounded.
    pub raw: Option<Decimal>,
    /// Whether it only repeats a merged cell above it.
    pub is_copy: bool,
}

impl Page {
    /// The table that the byte `at` stands in.
    pub fn table(&self, at: usize) -> Option<Table> {
        let grid = self.table_at(at)?;
        let entries = |row: &Row| {
            let entry = |cell: &Cell| {
                let words = self.live_words(&cell.bytes);
                let text = Vec::from_iter(words.split_whitespace()).join(" ");
                let (bytes, column) = (cell.bytes.clone(), cell.columns.start.into());
                let raw = cell.raw.as_ref().and_then(|raw| raw.parse().ok());
                Entry {
                    bytes,
                    column,
                    amount: figure(&text, self.language),
                    raw,
                    is_copy: cell.height == 0,
                    text,
                }
            };
            Vec::from_iter(row.cells.iter().map(entry).filter(|it| !it.text.is_empty()))
        };
        let rows = Vec::from_iter(grid.rows.iter().map(entries));
        let header_rows = header_rows(grid, &rows);
        let (columns, lines) = (self.column_names(grid, header_rows), Vec::new());
        let mut header = rows[..header_rows].iter().flatten().map(|entry| &entry.text);
        let own_unit = || header.find(|it| scale_named_in(it).is_some()).cloned();
        let mut table = Table { columns, lines, unit: grid.unit.clone().or_else(own_unit) };
        let mut section = String::new();
        for (row, entries) in grid.rows.iter().zip(rows).skip(header_rows) {
            let Some(first) = entries.first() else { continue };
            let is_label = first.amount.as_ref().is_none_or(Amount::is_year);
            let label = if is_label { first.text.clone() } else { String::new() };
            let opens_section = entries.len() == 1 && first.column == 0 && table.columns.len() > 1;
            if opens_section {
                section.clear();
            }
            let line = Line { bytes: row.bytes.clone(), label, section: section.clone(), entries };
            if opens_section {
                section.clone_from(&line.label);
            }
            table.lines.push(line);
        }
        table.give_units();
        Some(table)
    }

    fn column_names(&self, grid: &Grid, header_rows: usize) -> Vec<String> {
        let last_cells = grid.rows.iter().filter_map(|row| row.cells.last());
        let width = last_cells.map(|cell| cell.columns.end).max().unwrap_or(0);
        let mut names = vec![String::new(); width.into()];
        let header = &grid.rows[..header_rows];
        for (at, row) in header.iter().enumerate() {
            for cell in &row.cells {
                let (words, columns) =
                    (self.live_words(&cell.bytes), reach(header, at, cell, width));
                // Print centres "Years ended" over its columns, and it is wider than only some.
                let is_alone = row.cells.iter().filter(|it| it.columns.start > 0).count() == 1;
                let leads_in = cell.columns.start > 0 && words.to_lowercase().ends_with(" ended");
                let columns = if is_alone && leads_in { 1..width } else { columns };
                for name in &mut names[columns.start.into()..columns.end.into()] {
                    for word in words.split_whitespace() {
                        name.extend([if name.is_empty() { "" } else { " " }, word]);
                    }
                }
            }
        }
        names
    }
}

impl Table {
    /// The index of the row that the byte `at` stands in.
    pub fn line_at(&self, at: usize) -> Option<usize> {
        let index = self.lines.partition_point(|line| line.bytes.end <= at);
        self.lines.get(index).filter(|line| line.bytes.start <= at).map(|_| index)
    }

    /// A cell's own scale and unit go first, then its row's, its column's and the table's.
    fn give_units(&mut self) {
        let named = |text: &str| (scale_named_in(text), Unit::named_in(text));
        let whole = self.unit.as_deref().map(named).unwrap_or_default();
        let columns = Vec::from_iter(self.columns.iter().map(|name| named(name)));
        for Line { label, section, entries, .. } in &mut self.lines {
            let row = named(label);
            let is_ratio = [&*label, &*section].into_iter().any(|it| is_per_something(it));
            let values = entries.iter_mut().skip((!label.is_empty()).into());
            for Entry { amount, column, .. } in values {
                let (name, own) = (&self.columns[*column], columns[*column]);
                let is_reference = name.to_lowercase().starts_with("note");
                let Some(amount) = amount.as_mut().filter(|_| !is_reference) else { continue };
                amount.unit = amount.unit.or(row.1).or(own.1).or(whole.1);
                let is_unscaled = is_ratio
                    || is_per_something(name)
                    || amount.unit.is_some_and(|it| !it.is_money() || it.size < Decimal::ONE);
                amount.scale =
                    amount.scale.or(row.0).or(own.0.or(whole.0).filter(|_| !is_unscaled));
            }
        }
    }
}

impl Line {
    pub fn entry(&self, column: usize) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.column == column)
    }

    /// The cells that are figures, without the label.
    pub fn figures(&self) -> impl Iterator<Item = (&Entry, &Amount)> {
        let values = self.entries.iter().skip((!self.label.is_empty()).into());
        values.filter_map(|entry| Some((entry, entry.amount.as_ref()?)))
    }
}

/// Markdown and many Word files can declare only one row of a header. The next rows belong to it if
/// they stand over figures, have none but years, and are no row of words with a label.
fn header_rows(grid: &Grid, rows: &[Vec<Entry>]) -> usize {
    let is_figure = |it: &Entry| it.amount.as_ref().is_some_and(|amount| !amount.is_year());
    let Some(first_figures) = rows.iter().position(|row| row.iter().any(is_figure)) else {
        return grid.header_rows;
    };
    let names_columns = |at: &usize| {
        let names = Vec::from_iter(rows[*at].iter().filter(|it| it.column > 0));
        let is_name = |it: &&Entry| {
            amounts(&it.text).iter().any(Amount::is_year) || scale_named_in(&it.text).is_some()
        };
        let is_over_figures = |it: &&Entry| {
            rows[first_figures..]
                .iter()
                .flatten()
                .any(|own| own.column == it.column && is_figure(own))
        };
        let fills_gap = *at > 0 && names.len() > rows[at - 1].len();
        names.iter().any(is_over_figures)
            && (names.len() == rows[*at].len()
                || fills_gap
                || rows[*at].iter().any(|it| is_name(&it)))
    };
    let last = (grid.header_rows..first_figures.min(MOST_HEADER_ROWS)).rfind(names_columns);
    last.map_or(grid.header_rows, |at| at + 1)
}

/// The columns that a cell of a header speaks for. Where a format can't merge cells, "Years ended"
/// stands alone over any one of its columns, and each of several groups over the first of its own.
fn reach(header: &[Row], at: usize, cell: &Cell, width: u16) -> Range<u16> {
    let starts = |row: &Row| {
        Vec::from_iter(row.cells.iter().map(|it| it.columns.start).filter(|&start| start > 0))
    };
    let (own, start) = (starts(&header[at]), cell.columns.start);
    let is_unmerged = header[at].cells.iter().all(|it| it.columns.len() == 1);
    match header[at + 1..].last().map(starts).filter(|_| is_unmerged && start > 0) {
        Some(_) if own.len() == 1 => 1..width,
        Some(below) if at == 0 && below.first() == own.first() => {
            start..own.into_iter().find(|&next| next > start).unwrap_or(width)
        }
        _ => cell.columns.clone(),
    }
}

/// Such a row is not in the thousands of its table.
fn is_per_something(name: &str) -> bool {
    let name = name.to_lowercase();
    let name = name.split("except").next().unwrap_or_default();
    let mut words = name.split(|c: char| !c.is_alphabetic());
    !name.contains("shares") && words.any(|it| ["per", "eps", "ratio", "price"].contains(&it))
}

/// The amount that is all of a cell, but for a footnote's mark. Brackets make it negative.
fn figure(cell: &str, language: Language) -> Option<Amount> {
    let mut amount =
        amounts_in(cell, language).into_iter().next().filter(|it| it.bytes.start == 0)?;
    let rest = cell[amount.bytes.end..].trim();
    let is_mark = rest.chars().all(|c| "*†‡⁰¹²³⁴⁵⁶⁷⁸⁹x".contains(c))
        || (rest.len() <= 4 && rest.starts_with(['(', '^', '[']));
    let is_date = || facts_in(cell, language).iter().any(|fact| fact.sort == Sort::Date);
    if amount.sign == Sign::Brackets {
        amount.sign = Sign::Minus;
    }
    (is_mark && cell.contains(is_digit) && !is_date()).then_some(amount)
}

#[cfg(test)]
mod tests {
    use crate::testing::page;

    #[test]
    fn a_header_goes_on_below_its_declared_row() {
        let sketch = "TH  |  | Years ended\nT  | 2031 | 2030\nT  |  | (in millions)\nT Costs:\nT Rent | 5 | 4";
        let table = page(sketch).table(0).unwrap();
        assert_eq!(table.columns[1], "Years ended 2031");
        assert_eq!(table.lines[1].figures().next().unwrap().1.to_string(), "5 million");
        let mut centred = page("TH  | Years ended\nTH  | 2031 | 2030 | 2029\nT Rent | 5 | 4 | 3");
        let crate::BlockKind::Table(grid) = &mut centred.structure.blocks[0].kind else { panic!() };
        grid.rows[0].cells.last_mut().unwrap().columns = 2..4;
        assert_eq!(centred.table(0).unwrap().columns[1], "Years ended 2031");
        let groups =
            "TH  | 2031 |  | 2030\nT Debt | Cost | Value | Cost | Value\nT Loan | 1 | 2 | 3 | 4";
        assert_eq!(page(groups).table(0).unwrap().columns[2..4], ["2031 Value", "2030 Cost"]);
    }

    #[test]
    fn a_figure_has_its_row_its_column_and_the_unit_that_holds_there() {
        let page = page(
            "TH Item | 2031 £m | Change\nT Costs:\nT Rent | (1,250) | 4%\n\
             T Earnings per share | 0.52 | ~~9~~\nT Due | 3 May 2031 | n/a",
        );
        let table = page.table(0).unwrap();
        let figures = table.lines.iter().flat_map(|line| {
            let name = |it: &super::Entry| &table.columns[it.column];
            line.figures().map(move |(entry, amount)| {
                format!("{} {}, {}: {amount}", line.section, line.label, name(entry))
            })
        });
        assert_eq!(
            Vec::from_iter(figures),
            [
                "Costs: Rent, 2031 £m: −£1,250 million",
                "Costs: Rent, Change: 4%",
                "Costs: Earnings per share, 2031 £m: £0.52"
            ]
        );
    }
}
