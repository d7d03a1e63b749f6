//! A question about which documents do something: "Which of these leases end before 2030?"
//!
//! The best passages of all documents would give a list that only looks complete. So code turns the
//! question into a column, which its caller fills for each document. Code then compares, negates and
//! counts, and words the reply.

mod comparing;
mod reading;
mod report;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;

use carrel_text::{self as text, Amount, Citation, Date, Verdict};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{
    cell::{Column, Kind, Value},
    coverage::Coverage,
    english::{List, terms},
    phrasing::gist,
};

/// What a column of names may ask beyond the question: "Which *country's* law…?"
const KINDS_OF_NAME: List = List("citi compani countri jurisdict name or state");

#[derive(Debug, Clone, PartialEq)]
pub struct Survey {
    /// What each document is asked.
    pub column: Column,
    test: Test,
    /// Whether the documents that fail the test are wanted.
    is_negated: bool,
    form: Form,
    /// What the question calls the documents, in the plural.
    noun: String,
}

#[derive(Debug, Clone, PartialEq)]
enum Test {
    Holds,
    Names(String),
    /// Each bound, with the ways in which a value may lie against it.
    Dates(Vec<(Date, &'static [Ordering])>),
    Amounts(Vec<(Amount, &'static [Ordering])>),
    /// The value that lies so against all others.
    Extreme(Ordering),
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Form {
    Which,
    Any,
    All,
}

/// What one document gave for the column.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Response {
    pub state: CellState,
    /// Plain text, as the cell shows it.
    pub text: String,
    pub value: Option<Value>,
    pub verdict: Option<Verdict>,
    /// Its clause, or else the nearest passage.
    pub citation: Option<Citation>,
    /// Whether a person confirmed or entered it.
    pub is_decided: bool,
    pub coverage: Option<Coverage>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum CellState {
    /// It has not been answered yet.
    #[default]
    Open,
    Answered,
    NotFound,
    Unclear,
}

/// A document in the reply's list.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Listed {
    /// The document's id.
    pub document: String,
    pub file: String,
    pub value: Option<Value>,
    /// An index into the reply's citations.
    pub citation: Option<usize>,
    /// Why it is unclear, or why it matches with no quote.
    pub reason: Option<String>,
}

impl Survey {
    /// The same survey by the answers of another column, if they settle it.
    pub fn by(&self, column: &Column) -> Option<Self> {
        let (own, other) = (gist(&self.column.question), gist(&column.question));
        if column.kind == self.column.kind && own == other {
            return Some(Self { column: column.clone(), ..self.clone() });
        }
        let facts = text::facts(&self.column.question);
        let ([name], Kind::Name, Test::Holds) = (&facts[..], column.kind, &self.test) else {
            return None;
        };
        let rest = |gist: Vec<String>, left_out: &dyn Fn(&String) -> bool| {
            let mut rest = Vec::from_iter(
                gist.into_iter().filter(|it| !left_out(it) && !KINDS_OF_NAME.has(it)),
            );
            rest.sort();
            rest
        };
        let is_same = rest(own, &|it| terms(name.text).contains(it)) == rest(other, &|_| false);
        is_same.then(|| Self {
            column: column.clone(),
            test: Test::Names(name.text.into()),
            ..self.clone()
        })
    }

    /// The one whose value lies beyond all others, if that is asked for.
    fn extreme<'r>(&self, all: &'r [Response]) -> Option<&'r Response> {
        let Test::Extreme(way) = self.test else { return None };
        let answered =
            all.iter().filter(|it| it.state == CellState::Answered && self.order(it, it).is_some());
        answered.reduce(|best, it| if self.order(it, best) == Some(way) { it } else { best })
    }

    fn order(&self, a: &Response, b: &Response) -> Option<Ordering> {
        match self.column.kind {
            Kind::Date => Some(Date::parse(&a.text)?.cmp(&Date::parse(&b.text)?)),
            _ => compared(&amount(a)?, &amount(b)?),
        }
    }

    /// Whether a document is one of those wanted, or why that can't be told.
    fn is_met_by(
        &self,
        response: &Response,
        extreme: Option<&Response>,
    ) -> Result<bool, &'static str> {
        let is_unsure = response.verdict != Some(Verdict::Supported) && !response.is_decided;
        let passes = match (&self.test, response.state) {
            (_, CellState::Open) => return Err("not asked"),
            (_, CellState::Unclear) => return Err("it could be read either way"),
            (Test::Holds, CellState::NotFound) => false,
            (_, CellState::NotFound) => return Err("no answer was found"),
            (Test::Holds, _) if is_unsure && response.value == Some(Value::Truth(false)) => {
                return Err("this comes closest, and doesn't plainly say either");
            }
            (Test::Holds, _) => response.value == Some(Value::Truth(true)),
            (Test::Names(name), _) => terms(name).is_subset(&terms(&response.text)),
            (Test::Dates(bounds), _) => {
                let date =
                    Date::parse(&response.text).ok_or("its date could be read in two ways")?;
                within(bounds, |bound| date.against(*bound)).ok_or("its date is too vague")?
            }
            (Test::Amounts(bounds), _) => {
                let amount = amount(response).ok_or("it gives no amount")?;
                within(bounds, |bound| compared(&amount, bound)).ok_or("it is in another unit")?
            }
            (Test::Extreme(_), _) => {
                let order = extreme.and_then(|extreme| self.order(response, extreme));
                order.ok_or("it can't be compared with the others")?.is_eq()
            }
        };
        Ok(passes != self.is_negated)
    }
}

fn within<T>(
    bounds: &[(T, &[Ordering])],
    against: impl Fn(&T) -> Option<Ordering>,
) -> Option<bool> {
    bounds
        .iter()
        .try_fold(true, |holds, (bound, ways)| Some(holds && ways.contains(&against(bound)?)))
}

fn amount(response: &Response) -> Option<Amount> {
    text::amounts(&response.text).into_iter().next()
}

/// `None` for dollars against euros, or for a month's rent against a year's.
fn compared(own: &Amount, other: &Amount) -> Option<Ordering> {
    let differ = |a: Option<text::Unit>, b: Option<text::Unit>| {
        a.zip(b).is_some_and(|(a, b)| (a.dimension, a.size) != (b.dimension, b.size))
    };
    match (own.unit, other.unit) {
        _ if differ(own.per, other.per) => None,
        (Some(a), Some(b)) => (a.dimension == b.dimension).then(|| own.value().cmp(&other.value())),
        _ => {
            let plain = |it: &Amount| Amount { unit: None, ..it.clone() }.value();
            Some(plain(own).cmp(&plain(other)))
        }
    }
}
