//! Runs a query over a sheet, and says what came of it and over which rows.

use std::collections::BTreeMap;

use carrel_text::{Amount, Entry, Line, as_markdown, some_of, spelled};
use rust_decimal::Decimal;

use super::{
    Statement,
    ledger::Ledger,
    query::{Measure, Query},
};
use crate::arithmetic::{rounded, tidied};

/// So many of the rows are cited, after the header.
const CITED_ROWS: usize = 3;

type Row = (usize, Line);

/// None if the query has no column that it could work on. `is_named` has the sheet's name said.
pub(super) fn statements(ledger: &Ledger, query: &Query, is_named: bool) -> Vec<Statement> {
    let rows = Vec::from_iter(ledger.rows.iter().filter(|(_, line)| query.passes(line)));
    let conditions = query.filters.iter().map(|it| it.in_words(&ledger.columns[it.column]));
    let conditions = as_markdown(&Vec::from_iter(conditions).join(" and "));
    let (count, all) = (spelled(rows.len().into()), spelled(ledger.rows.len().into()));
    let sheet = if is_named { format!(" of {}", as_markdown(&ledger.name)) } else { String::new() };
    let over = match conditions.is_empty() {
        true => format!("all {all} rows{sheet}"),
        false => format!("the {count} of {all} rows{sheet} where {conditions}"),
    };
    let mut left_out = vec![
        (ledger.totals, "that add others up"),
        (ledger.unsaid, "that are hidden or struck out"),
    ];
    let (text, cited) = match (query.measure, query.column) {
        (Measure::Count, _) if conditions.is_empty() => {
            (format!("There are **{all}** rows{}.", sheet.replacen("of", "in", 1)), rows)
        }
        (Measure::Count, _) => {
            (format!("In **{count}** of the {all} rows{sheet}, {conditions}."), rows)
        }
        (_, Some(_)) if rows.is_empty() && query.is_sure => {
            (format!("In none of the {all} rows{sheet}, {conditions}."), rows)
        }
        (measure, Some(column)) => {
            let figures = Vec::from_iter(
                rows.iter().filter_map(|&row| Some((row, figure(row.1.entry(column)?)?))),
            );
            left_out
                .push((rows.len() - figures.len(), "with no figure of their own in that column"));
            let name = as_markdown(&ledger.columns[column]);
            let Some((result, cited)) = measured(measure, query.group, figures) else {
                return Vec::new();
            };
            let kind = format!("{measure:?}").to_lowercase();
            let of = if query.group.is_some() {
                "total of "
            } else if matches!(measure, Measure::Total | Measure::Average) {
                "of "
            } else {
                ""
            };
            (format!("The {kind} {of}{name} is {result}, over {over}."), cited)
        }
        (_, None) => return Vec::new(),
    };
    let is_doubted = |row: &Row| {
        ledger.source(row).is_some_and(|it| !it.page.doubted_figures(it.bytes()).is_empty())
    };
    let is_sure = query.is_sure && !ledger.rows.iter().any(is_doubted);
    let sources = cited.into_iter().take(CITED_ROWS).filter_map(|row| ledger.source(row));
    let mut sources = Vec::from_iter(sources);
    sources.extend(sources.is_empty().then(|| ledger.header.clone()));

    let left_out =
        left_out.iter().filter(|it| it.0 > 0).map(|(count, why)| format!("rows {why} ({count})"));
    let left_out = Vec::from_iter(left_out);
    let note = (!left_out.is_empty()).then(|| format!("Left out: {}.\n\n", some_of(&left_out)));
    let note = note.map(|text| Statement { text, sources: Vec::new(), is_sure: true });
    [Statement { text: text + "\n\n", sources, is_sure }].into_iter().chain(note).collect()
}

/// A cell that only repeats a merged one has none. A spreadsheet adds its own values, not those shown.
fn figure(entry: &Entry) -> Option<(Amount, u32)> {
    let shown = entry.amount.as_ref().filter(|_| !entry.is_copy)?;
    let raw = entry
        .raw
        .filter(|raw| !shown.is_percent() && rounded(*raw, shown.number.scale()) == shown.signed());
    Some((raw.map_or(shown.clone(), |raw| shown.with_value(raw)), shown.number.scale()))
}

/// The result in words, and the rows that show it.
fn measured(
    measure: Measure,
    group: Option<usize>,
    figures: Vec<(&Row, (Amount, u32))>,
) -> Option<(String, Vec<&Row>)> {
    let decimals = figures.iter().map(|(_, it)| it.1).max()?;
    let bold = |amount: &Amount| format!("**{}**", as_markdown(&amount.to_string()));
    let shown = |amount: &Amount| amount.with_value(rounded(amount.signed(), decimals));
    let is_extreme = matches!(measure, Measure::Largest | Measure::Smallest);

    // Dollars and euros are never added together. A cell with no sign has the column's.
    let mut kinds = Vec::from_iter(figures.iter().filter_map(|(_, it)| Some(it.0.unit?.dimension)));
    kinds.sort_unstable();
    kinds.dedup();
    let model = figures
        .iter()
        .map(|(_, it)| &it.0)
        .find(|it| it.unit.is_some())
        .unwrap_or(&figures[0].1.0)
        .clone();
    let mut sums = BTreeMap::<String, (Amount, Vec<&Row>)>::new();
    for (index, (row, (mut amount, _))) in figures.into_iter().enumerate() {
        amount.unit = amount.unit.or(model.unit.filter(|_| kinds.len() == 1));
        let key = match group {
            Some(column) => {
                row.1.entry(column).map(|it| it.text.to_lowercase()).unwrap_or_default()
            }
            None if is_extreme => format!("{index:09}"),
            None => amount.unit.map_or("", |it| it.dimension).into(),
        };
        let (sum, rows) =
            sums.entry(key).or_insert_with(|| (amount.with_value(Decimal::ZERO), Vec::new()));
        let more = if amount.factor() == sum.factor() {
            amount.signed()
        } else {
            amount.value().checked_div(sum.factor())?
        };
        *sum = sum.with_value(sum.signed().checked_add(more)?);
        rows.push(row);
    }
    if !is_extreme {
        let result = |(sum, rows): &(Amount, Vec<&Row>)| match measure {
            Measure::Average => {
                bold(&tidied(&sum.with_value(sum.signed() / Decimal::from(rows.len()))))
            }
            _ => bold(&shown(sum)),
        };
        let results = Vec::from_iter(sums.values().map(result)).join(" and ");
        return Some((results, sums.into_values().flat_map(|it| it.1).collect()));
    }
    let values = sums.values().map(|it| it.0.value()).filter(|_| kinds.len() <= 1);
    let best = if measure == Measure::Largest { values.max() } else { values.min() }?;
    let winners = Vec::from_iter(sums.into_values().filter(|it| it.0.value() == best));
    let name = |(_, rows): &(Amount, Vec<&Row>)| {
        let words = rows[0].1.entries.iter().filter(|it| {
            group.map_or(it.amount.is_none() || it.column == 0, |column| it.column == column)
        });
        as_markdown(
            &Vec::from_iter(words.take(3).map(|it| carrel_text::shortened(&it.text, 40)))
                .join(", "),
        )
    };
    let result = format!(
        "{} ({})",
        bold(&shown(&winners[0].0)),
        some_of(&Vec::from_iter(winners.iter().map(name)))
    );
    Some((result, winners.into_iter().flat_map(|it| it.1).collect()))
}
