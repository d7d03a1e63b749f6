//! The amounts and dates in sentences that a question is about.

use std::ops::Range;

use carrel_text::{self as text, Amount, Excerpt};
use time::{Date, Month};

use super::{
    asked::Asked,
    picking::Options,
    working::{Operand, Working},
};
use crate::{
    arithmetic::Operation,
    check::Evidence,
    english::{self, PLAIN, Terms, terms, words},
};

/// Figures are taken from so many of the sentences that have the most of the question's words.
const SENTENCES: usize = 4;
/// So many words before a figure say what it is.
const NAME_WORDS: usize = 7;

pub(super) fn options(asked: &Asked, given: &[Excerpt]) -> Option<Options> {
    let counts_days = asked.has("days")
        && asked.has("many number")
        && (asked.has("between elapsed passed") || asked.has("from") && asked.has("to until"));
    let mut operations =
        if counts_days { vec![Operation::Days] } else { asked.operations(&Terms::new()) };
    if operations.is_empty() || !asked.has("and between from plus than") {
        return None;
    }
    let sentences = Vec::from_iter(Evidence::new(given, "").ranked(asked.text).take(SENTENCES));
    let context =
        Terms::from_iter(sentences.iter().flat_map(|it| terms(&it.page.live(it.bytes()))));
    if counts_days {
        return days(asked, &sentences, context);
    }
    // The document may state the result itself.
    let best = sentences.first().map(|it| it.page.live(it.bytes()))?;
    let stated = Operation::named(&words(&best), best.contains('%'));
    if stated.contains(&operations[0]) {
        return None;
    }
    operations.truncate(2);
    // A table's figures mean nothing without their columns.
    let prose = sentences
        .iter()
        .filter(|it| it.page.table(it.bytes().start).is_none_or(|table| table.columns.len() <= 2));
    let figures = Vec::from_iter(prose.flat_map(amounts));
    let has_partner = |it: &&Operand| {
        figures.iter().any(|other| {
            other != *it && Operation::Total.apply(&[&it.amount, &other.amount]).is_some()
        })
    };
    let figures = Vec::from_iter(figures.iter().filter(has_partner).cloned());
    let is_about_it =
        3 * asked.unexplained(&context).len() <= asked.unexplained(&Terms::new()).len();
    (figures.len() > 1 && is_about_it).then_some(Options::Open { operations, figures, context })
}

fn days(asked: &Asked, sentences: &[Excerpt], mut context: Terms) -> Option<Options> {
    let dates = |text: &str, language| {
        let date = |written: text::WrittenDate| {
            let text::Date { year, month, day } = written.date?;
            let date =
                Date::from_calendar_date(year.into(), Month::try_from(month?).ok()?, day?).ok()?;
            Some((
                written.bytes,
                Amount { number: date.to_julian_day().into(), ..Amount::default() },
            ))
        };
        Vec::from_iter(text::dates_in(text, language).into_iter().filter_map(date))
    };
    let mut figures = Vec::from_iter(
        sentences.iter().flat_map(|it| operands(it, |text| dates(text, it.page.language))),
    );
    let own = dates(asked.text, text::Language::ENGLISH);
    // A date that only the question gives has no source.
    for (bytes, amount) in &own {
        if figures.iter().all(|it| it.amount != *amount) {
            let (text, source) = (asked.text[bytes.clone()].into(), sentences.first()?.at(0..0)?);
            let (subject, column) = Default::default();
            figures.push(Operand {
                subject,
                column,
                year: None,
                amount: amount.clone(),
                text,
                source,
            });
        }
    }
    figures.sort_by_key(|it| it.amount.number);
    figures.dedup_by_key(|it| it.amount.number);
    figures.retain(|it| own.len() < 2 || own.iter().any(|(_, amount)| *amount == it.amount));
    context.extend(
        terms("days elapsed passed until date")
            .into_iter()
            .chain(figures.iter().flat_map(|it| terms(&it.text))),
    );
    let (operation, is_sure) = (Operation::Days, asked.unexplained(&context).is_empty());
    match figures.len() {
        0 | 1 => None,
        2 => Some(Options::Settled(Working {
            operation: Some(operation),
            operands: figures,
            is_sure,
        })),
        _ => Some(Options::Open { operations: vec![operation], figures, context }),
    }
}

fn amounts(sentence: &Excerpt) -> Vec<Operand> {
    operands(sentence, |text| {
        let amounts = text::amounts_in(text, sentence.page.language)
            .into_iter()
            .filter(|it| it.unit.is_some() || it.scale.is_some());
        amounts.map(|it| (it.bytes.clone(), it)).collect()
    })
}

/// Without those that OCR was unsure of.
fn operands(
    sentence: &Excerpt,
    find: impl Fn(&str) -> Vec<(Range<usize>, Amount)>,
) -> Vec<Operand> {
    let (live, start) = (sentence.page.blanked(sentence.bytes()), sentence.bytes().start);
    let (mut last_end, mut subject) = (0, String::new());
    let operand = |(bytes, amount): (Range<usize>, Amount)| {
        let before = live.get(last_end..bytes.start)?;
        // "Sales were $5 in 2030 and $7 in 2031" has one subject, and a year after each amount.
        let after = live[bytes.end..].strip_prefix(" in ").and_then(|it| it.get(..4));
        let year = after.and_then(english::year);
        last_end = bytes.end + year.map_or(0, |_| " in 2031".len());
        let mut name = Vec::from_iter(before.split_whitespace().rev().take(NAME_WORDS));
        let is_idle =
            |word: &&str| !words(word).iter().any(|it| it.is_telling() && !PLAIN.has(&it.lower));
        name.drain(..name.iter().copied().take_while(is_idle).count());
        name.reverse();
        name.drain(..name.iter().copied().take_while(is_idle).count());
        if !name.is_empty() {
            subject = name.join(" ").trim_end_matches([':', ',']).into();
        }
        let is_sound =
            sentence.page.doubted_figures(&(start + bytes.start..start + bytes.end)).is_empty();
        let (subject, column) =
            (subject.clone(), year.map(|it| it.to_string()).unwrap_or_default());
        let (text, source) = (live[bytes].into(), sentence.clone());
        is_sound.then_some(Operand { subject, column, year, amount, text, source })
    };
    find(&live).into_iter().filter_map(operand).collect()
}
