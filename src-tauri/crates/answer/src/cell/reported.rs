//! A key fact that is a row of a financial statement, with how it has moved.

use std::{cmp::Reverse, collections::BTreeSet};

use carrel_text::{Amount, Line, Sign, Table, is_number};
use rust_decimal::Decimal;

use super::{Fact, Outcome, Value};
use crate::{
    arithmetic::{Operation, rounded},
    cue,
    english::{List, Word, words, year},
    vetted::Vetted,
};

/// A table under one of these is of the whole business, and not of a segment.
const OF_STATEMENTS: List = List("consolidated statement statements");
const LENGTHS: List = List("months weeks");
const OF_A_YEAR: List = List("12 52 53 twelve");
/// From so many thousands on, a figure is told in millions.
const MANY_THOUSANDS: u32 = 100_000;

/// The latest figure of the row that a cue labels, with its column's name.
pub(super) fn cued_figure(Fact { key, pages, .. }: Fact) -> Option<Outcome> {
    let labels = Vec::from_iter(key.cues.iter().map(|it| (telling(it), it.ends_with('…'))));
    let mut found = Vec::new();
    for excerpt in pages {
        for block in &excerpt.page.structure.blocks {
            let Some(table) = excerpt.page.table(block.bytes.start) else { continue };
            let is_whole =
                OF_STATEMENTS.is_in(&words(&excerpt.page.surroundings(block.bytes.start)));
            for (at, line) in table.lines.iter().enumerate() {
                let label = without_brackets(label(&table, at));
                let Some((cue, more)) = labelled(&labels, &label) else { continue };
                if cue::first_in(&key.unless, &format!("{} {label}", line.section)).is_some() {
                    continue;
                }
                let Some((age, mut text, value)) = latest(&table, line) else { continue };
                text.extend(more.into_iter().flat_map(|it| [", ", it.trim()]));
                let Some(row) = excerpt.at(line.bytes.clone()) else { continue };
                found.push(((age.0, !is_whole, age.1, cue), Vetted::by_code(text, &[row]), value));
            }
        }
    }
    let best = found.into_iter().min_by_key(|it| it.0);
    best.map(|(_, stated, value)| Outcome::Stated(stated, Some(value)))
}

/// A last row of its section that has none is that section's total.
fn label(table: &Table, at: usize) -> &str {
    let line = &table.lines[at];
    let is_last = table.lines.get(at + 1).is_none_or(|next| next.section != line.section);
    if line.label.is_empty() && is_last { &line.section } else { &line.label }
}

/// The index of the cue that is the label. One that is open need only start it, and then comes with
/// the label from its own last word on: "attributable to Mill Ltd".
fn labelled<'l>(cues: &[(Vec<Word>, bool)], label: &'l str) -> Option<(usize, Option<&'l str>)> {
    let own = telling(label);
    cues.iter().enumerate().find_map(|(at, (wanted, is_open))| {
        if !is_open {
            let [wanted, own] = [wanted, &own].map(|it| BTreeSet::from_iter(stems(it)));
            return (wanted == own).then_some((at, None));
        }
        let start = own.get(..wanted.len()).filter(|it| stems(it).eq(stems(wanted)))?;
        Some((at, Some(&label[start.last()?.bytes.start..])))
    })
}

fn telling(text: &str) -> Vec<Word> {
    words(text).into_iter().filter(Word::is_telling).collect()
}

fn stems(words: &[Word]) -> impl Iterator<Item = &str> {
    words.iter().map(|it| &*it.term)
}

/// The latest year is the least, and a whole year is less than a part of it.
type Age = (Reverse<u16>, bool);

fn age(year: u16, column: &str) -> Age {
    let is_part = |it: &[Word]| LENGTHS.has(&it[1].lower) && !OF_A_YEAR.has(&it[0].lower);
    (Reverse(year), words(column).windows(2).any(is_part))
}

/// `None` unless its column names a year, since a figure says nothing without its period.
fn latest(table: &Table, line: &Line) -> Option<(Age, String, Value)> {
    // Only a table's first and last rows have the currency's sign.
    let mut units = table.lines.iter().flat_map(Line::figures).filter_map(|it| it.1.unit);
    let currency = units.find(|it| it.is_money());
    let money = line.figures().filter(|it| it.1.unit.is_none_or(|unit| unit.is_money()));
    let dated = Vec::from_iter(money.filter_map(|(entry, amount)| {
        let column = table.columns.get(entry.column)?;
        let year = words(column).iter().filter_map(|it| year(&it.term)).max()?;
        let sign = if amount.sign == Sign::Plus { Sign::Plus } else { Sign::Minus };
        Some((year, column, Amount { sign, unit: amount.unit.or(currency), ..amount.clone() }))
    }));
    let at = (0..dated.len()).min_by_key(|&at| age(dated[at].0, dated[at].1))?;
    let (year, column, amount) = &dated[at];
    let mut text = format!("{} ({})", readable(amount), without_brackets(column).trim());

    // Only the same period of the year before can be compared: "13 Weeks Ended May 3, 2030".
    let period = |name: &str| {
        let name = without_brackets(name);
        let mut all = Vec::from_iter(words(&name).into_iter().map(|it| it.lower));
        // The day of the month may differ, and the number of weeks or months may not.
        let length = all.iter().position(|it| LENGTHS.has(it)).unwrap_or(0);
        let rest = all.split_off(length);
        all.extend(rest.into_iter().filter(|it| !is_number(it)));
        all
    };
    let beside = [at + 1, at.wrapping_sub(1)].into_iter().filter_map(|at| dated.get(at));
    let mut before = beside.filter(|it| it.0 + 1 == *year && period(it.1) == period(column));
    text.extend(before.next().and_then(|it| movement(&it.2, amount)));
    Some((age(*year, column), text, Value::of(amount)?))
}

/// ", up 18.3% from $8.6 million". A percentage of a loss would mislead.
fn movement(before: &Amount, now: &Amount) -> Option<String> {
    let (earlier, change) = (readable(before), Operation::PercentChange.apply(&[before, now])?);
    let percent = rounded(change.number, 1);
    Some(match change.sign {
        _ if percent.is_zero() || [before, now].iter().any(|it| it.sign == Sign::Minus) => {
            format!(", against {earlier} a year earlier")
        }
        Sign::Minus => format!(", down {percent}% from {earlier}"),
        _ => format!(", up {percent}% from {earlier}"),
    })
}

/// "$10,208.6 million", for "$10,208,580 thousand".
fn readable(amount: &Amount) -> Amount {
    if amount.scale != Some(3) || amount.number < MANY_THOUSANDS.into() {
        return amount.clone();
    }
    let number = rounded(amount.number / Decimal::ONE_THOUSAND, 1);
    Amount { number, scale: Some(6), ..amount.clone() }
}

/// "Net income (loss)" is "Net income".
fn without_brackets(label: &str) -> String {
    label.split('(').map(|it| it.split_once(')').map_or(it, |it| it.1)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Corpus, testing::Shelf};

    fn told(columns: &str, figures: &str) -> String {
        let shelf =
            Shelf::sketched("a", &[&format!("TH (in thousands) | {columns}\nT Sales | {figures}")]);
        let table = shelf.sources()[0].excerpts(&shelf).unwrap()[0].page.table(0).unwrap();
        latest(&table, &table.lines[0]).unwrap().1
    }

    #[test]
    fn a_figure_is_compared_only_with_the_same_period_of_the_year_before() {
        let weeks = "13 Weeks Ended May 3, 2031 | 13 Weeks Ended May 4, 2030";
        assert_eq!(
            told(weeks, "$150,040 | 200,000"),
            "$150.0 million (13 Weeks Ended May 3, 2031), down 25.0% from $200 million"
        );
        assert_eq!(
            told(
                &weeks.replace("13 Weeks Ended May 4, 2030", "52 Weeks Ended May 3, 2031"),
                "$20 | 90"
            ),
            "$90 thousand (52 Weeks Ended May 3, 2031)"
        );
        assert_eq!(
            told("June 30, 2031 | December 31, 2030", "$90 | 70"),
            "$90 thousand (June 30, 2031)"
        );
        assert_eq!(
            told("2031 | 2030", "$90 | (70)"),
            "$90 thousand (2031), against −$70 thousand a year earlier"
        );
    }
}
