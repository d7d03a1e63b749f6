//! A condition on one column of a sheet.

use std::cmp::Ordering;

use carrel_text::{self as text, Entry, Line};
use serde::{Deserialize, Serialize};

use crate::english::{words, year};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Test {
    Is,
    IsNot,
    Over,
    Under,
    AtLeast,
    AtMost,
}

#[derive(Debug, Clone)]
pub(super) struct Filter {
    pub column: usize,
    pub test: Test,
    /// Any one will do, and for [`Test::IsNot`] none may.
    pub values: Vec<String>,
}

impl Test {
    pub const ALL: [Self; 6] =
        [Self::Is, Self::IsNot, Self::Over, Self::Under, Self::AtLeast, Self::AtMost];
}

impl Filter {
    pub fn passes(&self, line: &Line) -> bool {
        let entry = line.entry(self.column);
        let mut orders = self.values.iter().filter_map(|value| order(entry?, value));
        match self.test {
            Test::Is => orders.any(Ordering::is_eq),
            Test::IsNot => !orders.any(Ordering::is_eq),
            Test::Over => orders.any(Ordering::is_gt),
            Test::Under => orders.any(Ordering::is_lt),
            Test::AtLeast => orders.any(Ordering::is_ge),
            Test::AtMost => orders.any(Ordering::is_le),
        }
    }

    /// "Region is North or East"
    pub fn in_words(&self, column: &str) -> String {
        let date = self.values.first().and_then(|value| day(value));
        let verb = match (self.test, date) {
            (Test::Is, Some(date)) if date.len() < 3 => "is in",
            (Test::Is, _) => "is",
            (Test::IsNot, _) => "is not",
            (Test::Over, Some(_)) => "is after",
            (Test::Under, Some(_)) => "is before",
            (Test::AtLeast, Some(_)) => "is not before",
            (Test::AtMost, Some(_)) => "is not after",
            (Test::Over, None) => "is over",
            (Test::Under, None) => "is under",
            (Test::AtLeast, None) => "is at least",
            (Test::AtMost, None) => "is at most",
        };
        format!("{column} {verb} {}", self.values.join(" or "))
    }
}

/// Of a cell to a value. Words are only ever equal or not.
fn order(entry: &Entry, value: &str) -> Option<Ordering> {
    if let Some(amount) = &entry.amount {
        return Some(amount.value().cmp(&text::amounts(value).first()?.value()));
    }
    if let Some(wanted) = day(value)
        && let Some(own) = day(&entry.text)
    {
        return Some(own.get(..wanted.len())?.cmp(&wanted));
    }
    (entry.text.to_lowercase() == value.to_lowercase()).then_some(Ordering::Equal)
}

/// The year, month and day of a text that is a date, as far as they are sure. "03/05/2031" has only
/// a year, since its day may come first or second.
pub(super) fn day(text: &str) -> Option<Vec<i32>> {
    let first = text::dates(text).first().and_then(|it| it.date);
    if let Some(text::Date { year, month: Some(month), day: Some(day) }) = first {
        return Some(vec![year.into(), month.into(), day.into()]);
    }
    let pieces = Vec::from_iter(text.split(['/', '.', '-', ' ', ',']).filter(|it| !it.is_empty()));
    let month = pieces.iter().find_map(|it| text::month(it));
    let is_date = pieces.iter().all(|it| it.parse::<u16>().is_ok() || text::month(it).is_some());
    let own = words(&pieces.join(" ")).iter().find_map(|it| year(&it.term));
    let own = own.filter(|_| is_date && (pieces.len() != 2 || month.is_some()))?;
    Some([i32::from(own)].into_iter().chain(month.map(|it| it as i32)).collect())
}
