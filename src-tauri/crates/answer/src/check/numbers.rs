//! Each number of a statement must stand in its source, in the right row and column, or follow from
//! those that do.

use carrel_text::{self as text, Amount, Doubt, Entry, Excerpt, Language, Sign, Sort};

use super::{
    amounts::{Likeness, Stated, is_same_kind, likeness},
    cells::Cells,
    evidence::Grounds,
    sums::{Sum, Sums},
};
use crate::english::{Word, bytes_in, overlap, words};

/// What became of one number.
#[derive(Debug)]
pub(super) enum Outcome {
    Stands,
    /// In this row, which may not be one of the quotes.
    InRow(Excerpt),
    Follows,
    /// Its source says nearly that.
    Loose(Doubt),
    /// Its source says something else, perhaps in this row.
    Wrong(Doubt, Option<Excerpt>),
    Missing,
}

/// The amounts of a statement that are no part of a date or of a name.
pub(super) fn claimed(statement: &str, language: Language) -> Vec<Amount> {
    let facts = text::facts_in(statement, language);
    let taken = facts.iter().filter(|it| matches!(it.sort, Sort::Date | Sort::Name));
    let taken = Vec::from_iter(taken.map(|it| bytes_in(statement, it.text)));
    let mut amounts = text::amounts_in(statement, language);
    amounts.retain(|it| {
        let is_one = statement[it.digits.clone()].eq_ignore_ascii_case("one") && it.unit.is_none();
        !is_one && (it.unit.is_some() || !taken.iter().any(|bytes| overlap(bytes, &it.digits)))
    });
    // "$1,250 (in thousands)"
    let said = words(statement);
    let after_in = said.windows(2).filter(|pair| pair[0].lower == "in");
    let scale = after_in.into_iter().find_map(|pair| text::scale_named_in(&pair[1].lower));
    for amount in amounts.iter_mut().filter(|it| !it.is_year() && !it.is_percent()) {
        amount.scale = amount.scale.or(scale);
    }
    amounts
}

pub(super) struct Numbers<'a> {
    pub statement: &'a str,
    pub words: &'a [Word],
    pub claimed: &'a [Amount],
    pub grounds: &'a Grounds,
    pub cells: Option<&'a Cells<'a>>,
}

/// A cited sentence that is no row of figures.
struct Prose {
    text: String,
    words: Vec<Word>,
    amounts: Vec<Amount>,
}

impl Numbers<'_> {
    /// One for each claimed amount.
    pub fn check(&self) -> Vec<Outcome> {
        let is_row = |it: &Excerpt| self.cells.is_some_and(|cells| cells.has_figures_at(it));
        let quotes = self.grounds.quotes.iter().filter(|quote| !is_row(&quote.excerpt));
        let prose =
            Vec::from_iter(quotes.map(|it| (it.said(), it.language())).map(|(text, language)| {
                Prose { words: words(&text), amounts: text::amounts_in(&text, language), text }
            }));
        let mut outcomes = Vec::from_iter(self.claimed.iter().map(|it| self.look_up(it, &prose)));

        let stands = |at: &usize| matches!(outcomes[*at], Outcome::Stands | Outcome::InRow(_));
        let own = (0..outcomes.len()).filter(stands).map(|at| &self.claimed[at]);
        let cited = prose.iter().flat_map(|it| &it.amounts);
        let sums = Sums {
            statement: self.statement,
            words: self.words,
            own: own.filter(|it| !it.is_year()).collect(),
            cells: self.cells.map(Cells::named_figures).unwrap_or_default(),
            cited: cited.filter(|it| !it.is_year()).collect(),
        };
        for (amount, outcome) in self.claimed.iter().zip(&mut outcomes) {
            if amount.is_year() || matches!(outcome, Outcome::Stands | Outcome::InRow(_)) {
                continue;
            }
            match (sums.redo(amount), &*outcome) {
                (Sum::Holds, _) => *outcome = Outcome::Follows,
                (Sum::Gives(working), Outcome::Missing) => {
                    *outcome = Outcome::Wrong(self.doubt(amount.digits.clone(), working), None);
                }
                (_, Outcome::Missing) => {
                    *outcome = self.counterpart(amount, &prose).unwrap_or(Outcome::Missing)
                }
                _ => {}
            }
        }
        outcomes
    }

    fn look_up(&self, amount: &Amount, prose: &[Prose]) -> Outcome {
        let stated = prose.iter().flat_map(|it| {
            it.amounts.iter().map(move |stated| {
                let source = Stated { amount: stated, words: &it.words, is_cell: false };
                (likeness(amount, self.words, source), &it.text, stated)
            })
        });
        let in_prose = stated.min_by_key(|it| it.0).filter(|it| it.0 != Likeness::Unrelated);
        if in_prose.is_some_and(|it| it.0 == Likeness::Same) {
            return Outcome::Stands;
        }
        if let Some(cells) = self.cells.filter(|_| !amount.is_year())
            && let Some((likeness, row, entry)) = cells.look_up(amount)
        {
            let instead = cell_text(entry);
            return match likeness {
                Likeness::Same => Outcome::InRow(row),
                Likeness::Loose => Outcome::Loose(self.doubt(amount.bytes.clone(), instead)),
                Likeness::Turned => {
                    Outcome::Wrong(self.doubt(amount.bytes.clone(), instead), Some(row))
                }
                Likeness::Unrelated => {
                    let doubt =
                        Doubt { elsewhere: true, ..self.doubt(amount.digits.clone(), instead) };
                    if cells.is_sure() {
                        Outcome::Wrong(doubt, Some(row))
                    } else {
                        Outcome::Loose(doubt)
                    }
                }
            };
        }
        let Some((likeness, text, stated)) = in_prose else { return Outcome::Missing };
        let doubt =
            self.doubt(with_bound(self.statement, amount), text[with_bound(text, stated)].into());
        if likeness == Likeness::Loose {
            Outcome::Loose(doubt)
        } else {
            Outcome::Wrong(doubt, None)
        }
    }

    /// The one amount that stands where a missing one should.
    fn counterpart(&self, amount: &Amount, prose: &[Prose]) -> Option<Outcome> {
        if let Some((row, entry)) = self.cells.and_then(|cells| cells.counterpart(amount)) {
            return Some(Outcome::Wrong(
                self.doubt(amount.digits.clone(), cell_text(entry)),
                Some(row),
            ));
        }
        let sentence = prose.first()?;
        let is_known = |word: &&Word| sentence.words.iter().any(|it| it.term == word.term);
        let telling = Vec::from_iter(
            self.words.iter().filter(|it| it.is_telling() && !text::is_number(&it.term)),
        );
        let is_claimed = |stated: &Amount| self.claimed.iter().any(|it| it.number == stated.number);
        let others =
            sentence.amounts.iter().filter(|it| is_same_kind(it, amount) && !is_claimed(it));
        let [only] = Vec::from_iter(others)[..] else { return None };
        // "Over 50" may well be 57.
        let is_close = amount.bound.is_none()
            && 4 * telling.iter().copied().filter(is_known).count() >= 3 * telling.len();
        let instead = sentence.text[only.bytes.clone()].into();
        (is_close && telling.len() > 1)
            .then(|| Outcome::Wrong(self.doubt(amount.digits.clone(), instead), None))
    }

    fn doubt(&self, bytes: std::ops::Range<usize>, instead: String) -> Doubt {
        Doubt { text: self.statement[bytes].into(), instead: Some(instead), ..Doubt::default() }
    }
}

/// With the scale and the unit that its table gives it.
fn cell_text(entry: &Entry) -> String {
    let amount = entry
        .amount
        .as_ref()
        .filter(|it| it.scale.is_some() || it.unit.is_some() || it.sign == Sign::Minus);
    amount.map_or(entry.text.clone(), ToString::to_string)
}

/// An amount's bytes, and those of the one to three words before it that bound it.
fn with_bound(text: &str, amount: &Amount) -> std::ops::Range<usize> {
    let before = text[..amount.bytes.start].trim_end();
    let starts = before.rmatch_indices(' ').map(|(at, _)| at + 1).chain([0]).take(3);
    let bound_from = |&start: &usize| text::amounts(&text[start..amount.bytes.end]).pop()?.bound;
    let start = starts
        .into_iter()
        .find(|start| amount.bound.is_some() && bound_from(start) == amount.bound);
    start.unwrap_or(amount.bytes.start)..amount.bytes.end
}
