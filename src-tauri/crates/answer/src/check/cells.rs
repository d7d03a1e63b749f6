//! A figure from a table is only right in the row and the column that the statement names.

use carrel_text::{Amount, Doubt, Entry, Excerpt, Line};

use super::amounts::{Likeness, Stated, likeness};
use crate::{
    arithmetic::Operation,
    english::{FALLING, PLAIN, RISING, Word, overlap, terms, words, year},
    naming::{Mention, Placed},
};

/// In bytes. A year this soon after a figure is that figure's: "1,250 in 2031".
const BESIDE: usize = 12;

pub(super) struct Cells<'a> {
    placed: Placed,
    statement: &'a str,
    words: &'a [Word],
    /// Without years.
    claimed: Vec<&'a Amount>,
    rows: Vec<Mention>,
    columns: Vec<Mention>,
    /// The rows that are cited.
    cited: Vec<usize>,
}

impl<'a> Cells<'a> {
    /// For the table of the first quote that is a row of figures. What the statement doesn't name,
    /// the question may.
    pub fn new(
        quotes: &[&Excerpt],
        (statement, said): (&'a str, &'a [Word]),
        claimed: &'a [Amount],
        question: &str,
    ) -> Option<Self> {
        let placed = quotes.iter().find_map(|quote| {
            Placed::at(quote, quote.bytes().start).filter(|it| row_of(it, quote).is_some())
        })?;
        let claimed = Vec::from_iter(claimed.iter().filter(|it| !it.is_year()));
        let is_name = |word: &&Word| !claimed.iter().any(|it| overlap(&it.bytes, &word.bytes));
        let (names, asked) =
            (Vec::from_iter(said.iter().filter(is_name).cloned()), words(question));
        let named = |find: fn(&Placed, &[Word]) -> Vec<Mention>| {
            Some(find(&placed, &names))
                .filter(|it| !it.is_empty())
                .unwrap_or_else(|| find(&placed, &asked))
        };
        let (rows, columns) = (named(Placed::rows_named), named(Placed::columns_named));
        let cited = quotes.iter().filter_map(|quote| row_of(&placed, quote)).collect();
        Some(Self { placed, statement, words: said, claimed, rows, columns, cited })
    }

    pub fn has_figures_at(&self, quote: &Excerpt) -> bool {
        row_of(&self.placed, quote).is_some()
    }

    /// Whether a row is named in full, so that a figure of another is surely wrong.
    pub fn is_sure(&self) -> bool {
        self.rows.iter().all(|row| row.is_whole)
    }

    /// The cell that the amount is, or is nearly. If it stands only in the wrong place, that is
    /// [`Likeness::Unrelated`], with the cell in the right place.
    pub fn look_up(&self, amount: &Amount) -> Option<(Likeness, Excerpt, &Entry)> {
        let found = self.found(amount);
        let (rows, columns) = (self.rows_for(amount), self.columns_for(amount));
        let among = |wanted: &[usize], index| wanted.is_empty() || wanted.contains(&index);
        let right = found.iter().find(|(_, row, entry)| {
            among(&rows, *row) && (among(&columns, entry.column) || !self.is_peer(entry.column))
        });
        if let Some(&(likeness, row, entry)) = right {
            return Some((likeness, self.row(row), entry));
        }
        let &(_, row, entry) = found.first()?;
        let row = if among(&rows, row) { row } else { rows[0] };
        let column = if among(&columns, entry.column) { entry.column } else { columns[0] };
        let line = &self.placed.table.lines[row];
        Some((Likeness::Unrelated, self.row(row), line.entry(column).unwrap_or(&line.entries[0])))
    }

    /// The one cell that is named, for an only amount that the table lacks.
    pub fn counterpart(&self, amount: &Amount) -> Option<(Excerpt, &Entry)> {
        let [(row, entry, stated)] = self.named()[..] else { return None };
        let is_alike = stated.is_percent() == amount.is_percent() && amount.bound.is_none();
        let is_plain = !self
            .words
            .iter()
            .any(|it| Operation::is_named_by(it) && !self.rows[0].terms.contains(&it.term));
        (self.claimed.len() == 1 && self.is_sure() && is_alike && is_plain)
            .then(|| (self.row(row), entry))
    }

    /// The figures of the named rows in the named columns, the earliest year first.
    pub fn named_figures(&self) -> Vec<&Amount> {
        let mut named = self.named();
        // "Rose in 2031" compares with the year before.
        if let [(row, entry, _)] = named[..] {
            let before = self.placed.year_of(entry.column).map(|year| year - 1);
            let figures = self.placed.table.lines[row].figures();
            let earlier =
                figures.filter(|it| before.is_some() && self.placed.year_of(it.0.column) == before);
            named.extend(earlier.take(1).map(|(entry, amount)| (row, entry, amount)));
        }
        named.sort_by_key(|(_, entry, _)| self.placed.year_of(entry.column));
        named.into_iter().map(|it| it.2).collect()
    }

    /// `Some(None)` if the statement says which way one row moved, and is right.
    pub fn direction(&self) -> Option<Option<Doubt>> {
        let is_own = |word: &&Word| !self.rows.iter().any(|row| row.terms.contains(&word.term));
        let [rising, falling] =
            [RISING, FALLING].map(|list| list.first_in(self.words).filter(is_own));
        let word = rising.xor(falling)?;
        let years = self.named().into_iter().map(|(_, entry, _)| self.placed.year_of(entry.column));
        let is_dated = years.into_iter().all(|year| year.is_some());
        let [first, last] = self.named_figures()[..] else { return None };
        // "Lower in 2030 than in 2031" runs backwards, and costs in brackets grow downwards.
        let is_plain = is_dated
            && self.rows.len() == 1
            && !self.words.iter().any(|it| it.lower == "than")
            && !(first.value().is_sign_negative() && last.value().is_sign_negative());
        let is_right =
            (last.value() > first.value()) == rising.is_some() && first.value() != last.value();
        is_plain.then(|| {
            (!is_right).then(|| Doubt {
                text: self.statement[word.bytes.clone()].into(),
                instead: Some(format!("from {first} to {last}")),
                ..Doubt::default()
            })
        })
    }

    /// Whether the statement has no words but the names of its figures' rows and columns, and those
    /// that `is_checked` knows.
    pub fn explain_all(&self, is_checked: impl Fn(&Word) -> bool) -> bool {
        let Placed { table, title, excerpt } = &self.placed;
        let mut known =
            terms(&[title, &table.columns.join(" "), &excerpt.file].map(String::as_str).join(" "));
        known.extend(self.rows.iter().flat_map(|row| row.terms.clone()));
        let is_known = |word: &Word| {
            !word.is_telling()
                || known.contains(&word.term)
                || PLAIN.has(&word.lower)
                || word.lower == "total"
                || self.claimed.iter().any(|it| overlap(&it.bytes, &word.bytes))
                || is_checked(word)
        };
        !self.rows.is_empty() && self.is_sure() && self.words.iter().all(is_known)
    }

    /// Whether the columns are of years, and the statement's year is none of them.
    pub fn lacks_year(&self, wanted: &str) -> bool {
        let named = terms(&self.placed.table.columns.join(" "));
        named.iter().any(|it| year(it).is_some()) && !named.contains(wanted)
    }

    pub fn context(&self) -> String {
        format!("{}\n{}", self.placed.title, self.placed.table.columns.join("\n"))
    }

    fn named(&self) -> Vec<(usize, &Entry, &Amount)> {
        let columns = Vec::from_iter(self.columns.iter().flat_map(|it| it.members.clone()));
        let rows = self.rows.iter().filter_map(|it| {
            it.members.iter().find(|row| self.cited.contains(row)).or(it.members.first())
        });
        let cells = rows.flat_map(|&row| {
            self.placed.table.lines[row].figures().map(move |it| (row, it.0, it.1))
        });
        cells.filter(|it| columns.is_empty() || columns.contains(&it.1.column)).collect()
    }

    /// In the rows that are cited or named, the likest first.
    fn found(&self, amount: &Amount) -> Vec<(Likeness, usize, &Entry)> {
        let rows = self.rows.iter().flat_map(|it| &it.members).chain(&self.cited);
        let like = |row: usize| {
            self.placed.table.lines[row].figures().map(move |(entry, stated)| {
                let source = Stated { amount: stated, words: &[], is_cell: true };
                (likeness(amount, self.words, source), row, entry)
            })
        };
        let mut found = Vec::from_iter(
            rows.flat_map(|&row| like(row)).filter(|it| it.0 != Likeness::Unrelated),
        );
        found.sort_by_key(|it| it.0);
        found
    }

    /// A column of changes beside those of years is no rival to them.
    fn is_peer(&self, column: usize) -> bool {
        let is_dated = |column| self.placed.year_of(column).is_some();
        self.columns.iter().any(|it| is_dated(it.members[0]) == is_dated(column))
    }

    fn rows_for(&self, amount: &Amount) -> Vec<usize> {
        let amounts = self.claimed.iter().filter(|it| !self.found(it).is_empty());
        places(&self.rows, &Vec::from_iter(amounts.copied()), amount, true)
    }

    fn columns_for(&self, amount: &Amount) -> Vec<usize> {
        let is_rival = |it: &&Amount| self.found(it).iter().any(|cell| self.is_peer(cell.2.column));
        let amounts = Vec::from_iter(self.claimed.iter().copied().filter(is_rival));
        places(&self.columns, &amounts, amount, false)
    }

    fn row(&self, row: usize) -> Excerpt {
        let excerpt = &self.placed.excerpt;
        excerpt.part(&excerpt.page.text[self.placed.table.lines[row].bytes.clone()])
    }
}

/// Where one of `amounts` must stand. Empty if anywhere. As many names as amounts pair up in order.
/// One year for several amounts is that of the amount before it, if it follows one.
fn places(
    mentions: &[Mention],
    amounts: &[&Amount],
    amount: &Amount,
    holds_all: bool,
) -> Vec<usize> {
    let Some(index) = amounts.iter().position(|it| it.bytes == amount.bytes) else {
        return Vec::new();
    };
    match mentions {
        _ if mentions.len() == amounts.len() => mentions[index].members.clone(),
        [only] if !holds_all => {
            let is_beside = only.at.checked_sub(amount.bytes.end).is_some_and(|gap| gap <= BESIDE);
            if is_beside { only.members.clone() } else { Vec::new() }
        }
        _ => mentions.iter().flat_map(|it| it.members.clone()).collect(),
    }
}

/// The row of figures that a quote is, if it is one of this table.
fn row_of(placed: &Placed, quote: &Excerpt) -> Option<usize> {
    let is_its = (&placed.excerpt.document, placed.excerpt.page.number)
        == (&quote.document, quote.page.number);
    let row = placed.table.line_at(quote.bytes().start).filter(|_| is_its)?;
    let line: &Line = &placed.table.lines[row];
    // Figures in the text of a long cell are read as in a sentence.
    let has_text_figure = |it: &Entry| {
        it.amount.is_none() && carrel_text::amounts(&it.text).iter().any(|it| it.unit.is_some())
    };
    (line.figures().next().is_some() && !line.entries.iter().skip(1).any(has_text_figure))
        .then_some(row)
}

/// A row in sentences, as an entailment model was trained on them.
pub(super) fn in_words(quote: &Excerpt) -> Option<String> {
    let placed = Placed::at(quote, quote.bytes().start)?;
    let row = placed.table.line_at(quote.bytes().start)?;
    let line = Some(&placed.table.lines[row])
        .filter(|it| it.bytes.end <= quote.bytes().end && it.entries.len() > 1)?;
    let label = placed.row_label(row);
    let sentence = |entry: &Entry| match (&entry.amount, placed.column_label(entry.column)) {
        (Some(amount), column) if column.is_empty() => format!("{label} is {amount}."),
        (Some(amount), column) if placed.year_of(entry.column).is_some() => {
            format!("{label} in {column} was {amount}.")
        }
        (Some(amount), column) => format!("The {column} of {label} is {amount}."),
        (None, column) if column.is_empty() => format!("{label}: {}.", entry.text),
        (None, column) => format!("The {column} of {label} is {}.", entry.text),
    };
    let values = line.entries.iter().skip((!line.label.is_empty()).into());
    Some(Vec::from_iter(values.map(sentence)).join(" "))
}
