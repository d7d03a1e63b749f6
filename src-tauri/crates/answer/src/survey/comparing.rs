//! The comparison that a survey's question ends with, and the column that gives its value.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use carrel_text::{self as text, Amount, Date};

use super::Test;
use crate::{
    cell::{Column, Kind},
    english::List,
    phrasing::{BEING, DETERMINERS, bare},
};

type Ways = &'static [Ordering];

/// Of two that end alike, the longer goes first.
const FOR_DATES: [(&str, Ways); 5] = [
    ("on or before|in or before|no later than|by|until", &[Less, Equal]),
    ("on or after|in or after|no earlier than|since", &[Greater, Equal]),
    ("before|prior to|earlier than", &[Less]),
    ("after|later than", &[Greater]),
    ("in|on|during|from|dated", &[Equal]),
];
const FOR_AMOUNTS: [(&str, Ways); 4] = [
    ("at most|no more than|not more than|up to", &[Less, Equal]),
    ("at least|no less than|not less than", &[Greater, Equal]),
    (
        "more than|greater than|higher than|longer than|larger than|in excess of|exceeding|over|above",
        &[Greater],
    ),
    ("less than|fewer than|lower than|shorter than|smaller than|under|below", &[Less]),
];
const EXTREMES: [(&str, Kind, Ordering); 4] = [
    ("highest largest biggest longest greatest", Kind::Amount, Greater),
    ("lowest smallest shortest", Kind::Amount, Less),
    ("latest last newest", Kind::Date, Greater),
    ("earliest first oldest", Kind::Date, Less),
];
/// With one of these, a year says when the document or its term is from. Else it may be only a subject.
const OF_TIME: List = List(
    "begin begins commence commences date dated due effective end ends entered executed expire expired \
     expires filed issued made published renew renews sent signed start started starts terminate \
     terminates written",
);

#[derive(Debug)]
pub(super) struct Comparison {
    pub test: Test,
    kind: Kind,
    /// How many words of the predicate come before it.
    pub start: usize,
    /// What follows it: the "rent" of "the highest rent", or the "notice" of "over 30 days notice".
    thing: String,
}

impl Comparison {
    pub fn in_predicate(predicate: &[String]) -> Option<Self> {
        let words = Vec::from_iter(predicate.iter().map(|it| bare(it)));
        let is_only_when =
            words.len() <= 3 && words.iter().take(2).any(|it| BEING.has(it) || it == "from");
        let is_of_time = is_only_when || words.iter().any(|it| OF_TIME.has(it));
        let by_date = |start: usize| {
            let bounds = bounds(&predicate[start..].join(" "), &FOR_DATES, Date::parse)
                .filter(|_| is_of_time)?;
            let start = start + usize::from(words[start] == "dated");
            Some(Self { test: Test::Dates(bounds), kind: Kind::Date, start, thing: String::new() })
        };
        let by_amount = |start: usize| {
            let tail = predicate[start..].join(" ");
            let bounds = bounds(&tail, &FOR_AMOUNTS, leading_amount)?;
            let thing = tail[text::amounts(&tail).last()?.bytes.end..].into();
            Some(Self { test: Test::Amounts(bounds), kind: Kind::Amount, start, thing })
        };
        let by_extreme = |start: usize| {
            let &(_, kind, way) = EXTREMES.iter().find(|it| List(it.0).has(&words[start]))?;
            let thing = predicate[start + 1..].join(" ");
            // "A right of first refusal" is no superlative.
            (words[start].ends_with("est") || thing.is_empty()).then_some(Self {
                test: Test::Extreme(way),
                kind,
                start,
                thing,
            })
        };
        let mut starts = 0..predicate.len();
        starts
            .clone()
            .find_map(|at| by_date(at).or_else(|| by_amount(at)))
            .or_else(|| starts.find_map(by_extreme))
    }

    /// `lead` is what comes before it, as a question about one document: "does this lease end".
    pub fn column(&self, lead: &str) -> Column {
        let mut words = Vec::from_iter(lead.split(' '));
        while words.pop_if(|it| List("are is of that the").has(it)).is_some() {}
        let thing = self.thing.split_whitespace().skip_while(|it| *it == "of");
        let question = match (self.kind, &words[..]) {
            (_, ["does", "this", noun, "have" | "set" | "state" | "give", named @ ..]) => {
                let named = named.iter().copied().filter(|it| !DETERMINERS.has(it)).chain(thing);
                format!("What is the {} of this {noun}?", Vec::from_iter(named).join(" "))
            }
            (Kind::Date, [_, "this", noun]) => format!("When is this {noun} dated?"),
            (Kind::Date, _) => format!("When {}?", words.join(" ")),
            _ => format!("How much {}?", Vec::from_iter(thing.chain(words)).join(" ")),
        };
        Column { question, kind: self.kind, ..Column::default() }
    }
}

/// The amount that a text starts with, if it has no other.
fn leading_amount(text: &str) -> Option<Amount> {
    let [only] = <[Amount; 1]>::try_from(text::amounts(text)).ok()?;
    (only.bytes.start == 0 && !only.is_year()).then_some(only)
}

/// "before 2030", or "between 2020 and 2030".
fn bounds<T>(
    tail: &str,
    phrases: &[(&str, Ways)],
    read: impl Fn(&str) -> Option<T>,
) -> Option<Vec<(T, Ways)>> {
    if let Some((least, most)) = tail.strip_prefix("between ").and_then(|it| it.split_once(" and "))
    {
        return Some(vec![(read(least)?, &[Greater, Equal]), (read(most)?, &[Less, Equal])]);
    }
    phrases.iter().find_map(|&(names, ways)| {
        let mut values =
            names.split('|').filter_map(|name| tail.strip_prefix(name)?.strip_prefix(' '));
        Some(vec![(values.find_map(&read)?, ways)])
    })
}
