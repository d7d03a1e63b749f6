//! The cells of a table that a question is about.

use carrel_text::{BlockKind, Excerpt};

use super::{
    asked::Asked,
    picking::Options,
    working::{Operand, Working},
};
use crate::{
    arithmetic::Operation,
    english::{Terms, terms, year},
    naming::{Mention, Placed},
};

/// The most cells that a model chooses among.
const MOST_OFFERED: usize = 30;

/// One table, as the question names its parts.
struct Reading<'a> {
    asked: &'a Asked<'a>,
    placed: Placed,
    rows: Vec<Mention>,
    columns: Vec<Mention>,
    operations: Vec<Operation>,
    /// The words of its title and of its header.
    context: Terms,
    unexplained: usize,
}

/// From the tables that `given` touches. With `may_look_up`, one cell that the question names in
/// full is an answer too.
pub(super) fn options(asked: &Asked, given: &[Excerpt], may_look_up: bool) -> Option<Options> {
    let mut tables = Vec::<Placed>::new();
    for excerpt in given {
        let blocks = excerpt.page.blocks_in(excerpt.bytes()).iter();
        let own = blocks.filter(|it| matches!(it.kind, BlockKind::Table(_)));
        for placed in own.filter_map(|it| Placed::at(excerpt, it.bytes.start)) {
            if tables.iter().all(|known| known.excerpt.span() != placed.excerpt.span()) {
                tables.push(placed);
            }
        }
    }
    let mut readings = Vec::from_iter(tables.into_iter().filter_map(|it| Reading::new(asked, it)));
    let rank = |it: &Reading| (it.unexplained, !it.rows.iter().all(|row| row.is_whole));
    let best = readings.iter().map(rank).min()?;
    readings.retain(|it| rank(it) == best);

    let settled = Vec::from_iter(readings.iter().map(Reading::settled));
    let values = |it: &Option<Working>| {
        Some(Vec::from_iter(it.as_ref()?.operands.iter().map(|it| it.amount.value())))
    };
    let agree = settled.iter().all(|it| values(it) == values(&settled[0]));
    match settled.into_iter().next().flatten().filter(|_| agree) {
        Some(working) if working.operation.is_none() => {
            (may_look_up && working.is_sure).then_some(Options::Settled(working))
        }
        Some(working) => Some(Options::Settled(working)),
        None => {
            let operations =
                readings.first().map(|it| it.operations.clone()).filter(|it| !it.is_empty())?;
            let figures =
                Vec::from_iter(readings.iter().flat_map(Reading::offered).take(MOST_OFFERED));
            // Where tables differ, no word of the question tells them apart.
            let context =
                if let [only] = &readings[..] { only.context.clone() } else { Terms::new() };
            let is_sum_of_one =
                operations == [Operation::Total] && !asked.has("and both between combined sum");
            (figures.len() > 1 && !is_sum_of_one).then_some(Options::Open {
                operations,
                figures,
                context,
            })
        }
    }
}

impl<'a> Reading<'a> {
    /// `None` unless the table has most of what the question names.
    fn new(asked: &'a Asked, placed: Placed) -> Option<Self> {
        let (rows, mut columns) =
            (placed.rows_named(&asked.words), placed.columns_named(&asked.words));
        // Beside years, a column that is named only by a word such as "change" is no operand.
        let is_dated = |it: &Mention| it.terms.iter().any(|term| year(term).is_some());
        let is_cue = |term: &String| {
            asked.words.iter().any(|it| it.term == *term && Operation::is_named_by(it))
        };
        if columns.iter().any(is_dated) {
            columns.retain(|it| is_dated(it) || !it.terms.iter().all(is_cue));
        }
        let named = Terms::from_iter(rows.iter().chain(&columns).flat_map(|it| it.terms.clone()));
        let context =
            &terms(&format!("{} {}", placed.title, placed.excerpt.file)) | &placed.shared_terms();
        let mut known = &named | &context;
        // A year in the title says nothing of the columns, if they have years of their own.
        if placed.value_columns().iter().any(|&it| placed.year_of(it).is_some()) {
            let shared = placed.shared_terms();
            known.retain(|it| year(it).is_none() || named.contains(it) || shared.contains(it));
        }
        let unexplained = asked.unexplained(&known);
        let lacks_year = unexplained.iter().any(|it| year(&it.term).is_some());
        let (unexplained, all) = (unexplained.len(), asked.unexplained(&Terms::new()).len());

        let mut operations =
            asked.operations(&rows.iter().chain(&columns).flat_map(|it| it.own.clone()).collect());
        if asked.has("both combined together") && !operations.contains(&Operation::Total) {
            operations.push(Operation::Total);
        }
        let fits = !rows.is_empty() && !lacks_year && 2 * unexplained < all;
        fits.then_some(Self { asked, placed, rows, columns, operations, context, unexplained })
    }

    /// If the question's words leave no choice.
    fn settled(&self) -> Option<Working> {
        let operation = self.operations.first().copied();
        let columns = self.columns_for(operation)?;
        let rows = self.rows_for(operation, columns.len());
        let mut operands = Vec::new();
        for row in &rows {
            for members in &columns {
                let cells =
                    row.members.iter().flat_map(|&row| members.iter().map(move |&it| (row, it)));
                let mut cells = cells.filter_map(|(row, column)| self.operand(row, column));
                let first = cells.next()?;
                if cells.any(|it| it.amount.value() != first.amount.value()) {
                    return None;
                }
                operands.push(first);
            }
        }
        if let (Some(Operation::Share), [row], [column]) = (operation, &rows[..], &columns[..]) {
            // A percentage is there already, or else the whole is the next total below.
            let is_stated = operands[0].amount.is_percent();
            operands.extend(self.total_below(row.members[0], column[0]).filter(|_| !is_stated));
        }
        // "What were total sales?" asks for one cell, and so does "the average price".
        let is_cell = operands.len() == 1
            && (operation.is_none_or(|it| it == Operation::Total)
                || operands[0].amount.is_percent() && operation == Some(Operation::Share));
        let fits = is_cell || operation.is_some_and(|it| it.takes(operands.len()));
        let is_whole = rows.iter().all(|it| it.is_whole);
        let is_sure = self.unexplained == 0 && (is_whole || !is_cell);
        // One year is no share of another.
        let is_grid = columns.len() > 1
            && (rows.len() > 1
                || operation == Some(Operation::Share)
                    && operands.iter().any(|it| it.year.is_some()));
        (fits && !is_grid).then(|| Working {
            operation: operation.filter(|_| !is_cell),
            operands,
            is_sure,
        })
    }

    /// Each entry is the columns that fit one operand equally well.
    fn columns_for(&self, operation: Option<Operation>) -> Option<Vec<Vec<usize>>> {
        let Self { placed, asked, .. } = self;
        let mut columns = Vec::from_iter(self.columns.iter().map(|it| it.members.clone()));
        let all = placed.value_columns();
        let dated = Vec::from_iter(all.iter().copied().filter(|&it| placed.year_of(it).is_some()));
        let of_year = |wanted: u16| {
            Vec::from_iter(dated.iter().copied().filter(|&it| placed.year_of(it) == Some(wanted)))
        };
        match (operation, &columns[..]) {
            (_, []) if all.len() == 1 => columns.push(all),
            // A sum over all years is seldom what "total sales" means.
            (None | Some(Operation::Total), []) => return None,
            (_, []) => columns
                .extend(if dated.is_empty() { all } else { dated }.into_iter().map(|it| vec![it])),
            (Some(Operation::Change | Operation::PercentChange), [only])
                if self.rows.len() == 1 =>
            {
                columns.push(of_year(placed.year_of(only[0])? - 1));
            }
            (Some(Operation::Average | Operation::Total), [first, last]) => {
                let [a, b] = [first, last].map(|it| placed.year_of(it[0]).unwrap_or(0));
                let between = (a.min(b) + 1..a.max(b)).filter(|&it| asked.spans(it));
                columns.extend(between.map(of_year));
            }
            _ => {}
        }
        Some(columns)
    }

    /// Where one row is wanted, one that only repeats the table's subject gives way to another.
    fn rows_for(&self, operation: Option<Operation>, columns: usize) -> Vec<&Mention> {
        let title = terms(&self.placed.title);
        let own = Vec::from_iter(self.rows.iter().filter(|it| !it.terms.is_subset(&title)));
        let wants_one = (operation.is_none() || columns > 1) && !self.asked.has("ratio");
        let is_listed = columns == 1 && self.asked.has("and");
        if wants_one && own.len() == 1 && !is_listed { own } else { self.rows.iter().collect() }
    }

    fn total_below(&self, row: usize, column: usize) -> Option<Operand> {
        let lines = self.placed.table.lines.iter().enumerate().skip(row + 1);
        let mut totals = lines
            .filter(|(_, it)| it.label.is_empty() || it.label.to_lowercase().starts_with("total"));
        totals.find_map(|(row, _)| self.operand(row, column))
    }

    /// The cells of all rows that share a word with the question, the named ones first.
    fn offered(&self) -> Vec<Operand> {
        let (wanted, lines) = (terms(self.asked.text), &self.placed.table.lines);
        let mut rows = Vec::from_iter(self.rows.iter().flat_map(|it| it.members.clone()));
        let others = (0..lines.len()).filter(|&at| !terms(&lines[at].label).is_disjoint(&wanted));
        rows.extend(Vec::from_iter(others.filter(|at| !rows.contains(at))));
        let columns = self.columns_for(self.operations.first().copied()).map(|it| it.concat());
        let columns =
            columns.filter(|it| !it.is_empty()).unwrap_or_else(|| self.placed.value_columns());
        let cells =
            rows.into_iter().flat_map(|row| columns.iter().map(move |&column| (row, column)));
        cells.filter_map(|(row, column)| self.operand(row, column)).collect()
    }

    fn operand(&self, row: usize, column: usize) -> Option<Operand> {
        let Self { placed, .. } = self;
        let (entry, amount) = placed.table.lines[row].figures().find(|it| it.0.column == column)?;
        let source = placed.excerpt.at(entry.bytes.clone())?;
        if !source.page.doubted_figures(source.bytes()).is_empty() {
            return None;
        }
        let (label, name) = (placed.row_label(row), placed.column_label(column));
        // The years may run down the side.
        let (subject, column, year) = match (placed.year_of(column), year(&label)) {
            (None, Some(year)) => (name, label, Some(year)),
            (year, _) => (label, name, year),
        };
        Some(Operand {
            subject,
            column,
            year,
            amount: amount.clone(),
            text: amount.to_string(),
            source,
        })
    }
}
