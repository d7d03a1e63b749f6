//! The doubts about a statement's facts: its numbers, names, dates and quotations.

use carrel_text::{self as text, Amount, Doubt, Excerpt, Fact, Language, Sort};

use super::{
    cells::Cells,
    evidence::{Evidence, Grounds},
    names::Names,
    numbers::{Numbers, Outcome},
    standing,
};
use crate::{
    arithmetic::Operation,
    english::{FALLING, List, RISING, Word, bytes_in, overlap, terms},
};

const PLACES: List = List("article clause item note p page paragraph schedule section slide table");

/// A statement beside its source, with the doubts so far.
pub(super) struct Review<'a> {
    pub evidence: &'a Evidence<'a>,
    pub statement: &'a str,
    pub language: Language,
    pub words: &'a [Word],
    pub claimed: &'a [Amount],
    pub grounds: &'a Grounds,
    pub cells: Option<&'a Cells<'a>>,
    /// Those of the grounds, and any other row that a figure is from.
    pub quotes: Vec<Excerpt>,
    pub doubts: Vec<Doubt>,
    /// Whether one of the doubts is that the source says otherwise.
    pub is_reversed: bool,
    /// The amounts that were worked out again, and are right.
    pub results: Vec<&'a Amount>,
}

impl<'a> Review<'a> {
    pub fn new(
        evidence: &'a Evidence<'a>,
        (statement, words, language): (&'a str, &'a [Word], Language),
        claimed: &'a [Amount],
        grounds: &'a Grounds,
        cells: Option<&'a Cells<'a>>,
    ) -> Self {
        let quotes = grounds.quotes.iter().map(|quote| quote.excerpt.clone()).collect();
        let (doubts, is_reversed, results) = Default::default();
        let mut review = Self {
            evidence,
            statement,
            language,
            words,
            claimed,
            grounds,
            cells,
            quotes,
            doubts,
            is_reversed,
            results,
        };
        review.check_facts();
        review.check_direction();
        review
    }

    fn check_facts(&mut self) {
        let Self { evidence, statement, language, words, claimed, grounds, cells, .. } = *self;
        let outcomes = Numbers { statement, words, claimed, grounds, cells }.check();
        for outcome in &outcomes {
            if let Outcome::InRow(row) | Outcome::Wrong(_, Some(row)) = outcome {
                self.quotes.retain(|it| !(it.page == row.page && overlap(it.bytes(), row.bytes())));
                self.quotes.insert(0, row.clone());
            }
        }
        let (cited, context) = (self.cited(), self.context());
        let quotes = &self.quotes.clone();
        let names = Names {
            evidence,
            quotes,
            cited: &cited,
            context: &context,
            cites_comment: grounds.cites_comment,
        };

        let is_amount = |fact: &Fact| {
            claimed.iter().any(|it| overlap(&it.bytes, &bytes_in(statement, fact.text)))
        };
        let others = text::facts_in(statement, language)
            .into_iter()
            .filter(|it| it.sort == Sort::Quote || !is_amount(it));
        self.doubts.extend(others.filter_map(|fact| names.doubt(&fact)));
        for (amount, outcome) in claimed.iter().zip(outcomes) {
            let fact =
                Fact { sort: Sort::Number, text: &statement[amount.digits.clone()], language };
            let is_bare = amount.bytes == amount.digits;
            match outcome {
                Outcome::Stands | Outcome::InRow(_) => {
                    self.doubts.extend(standing::misread(&fact, quotes))
                }
                Outcome::Follows => self.results.push(amount),
                Outcome::Loose(doubt) => self.doubts.push(doubt),
                Outcome::Missing
                    if amount.is_year()
                        && cells.is_some_and(|it| it.lacks_year(fact.text))
                        && !fact.is_in(&cited) =>
                {
                    self.doubts.push(names.missing(&fact));
                }
                // A year, or the number of a clause, may stand above the sentence.
                Outcome::Missing if amount.is_year() => self.doubts.extend(names.doubt(&fact)),
                Outcome::Missing if self.is_reference(amount) && fact.is_in(&self.headings()) => {}
                // "The two parties" is the writer's own count, which is left to the judge.
                Outcome::Missing if is_bare && !text::is_number(fact.text) => {}
                Outcome::Missing => self.doubts.push(names.missing(&fact)),
                Outcome::Wrong(doubt, _) => {
                    let Doubt { standing, elsewhere, .. } = names.missing(&fact);
                    self.doubts.push(Doubt { standing, elsewhere, ..doubt });
                    // A figure that OCR was unsure of contradicts nothing.
                    self.is_reversed |=
                        quotes.iter().all(|it| it.page.doubted_figures(it.bytes()).is_empty());
                }
            }
        }
        self.doubts.extend(self.doubts_from_question(&names));
        let mut lacking = grounds.lacking.clone();
        lacking.retain(|term| {
            !text::is_number(term) && !self.doubts.iter().any(|it| terms(&it.text).contains(term))
        });
        self.doubts.extend(standing::unsaid_words(statement, &lacking, quotes));
    }

    /// "Clause 4"
    fn is_reference(&self, amount: &Amount) -> bool {
        let before = self.words.iter().rfind(|word| word.bytes.end <= amount.bytes.start);
        before.is_some_and(|word| PLACES.has(&word.lower))
    }

    /// Which way a row of a table moved, or the statement's own figures: "rose from 9 to 7".
    fn check_direction(&mut self) {
        let after = |word: &str| {
            self.claimed
                .iter()
                .find(|it| !it.is_year() && self.statement[..it.bytes.start].ends_with(word))
        };
        let own = || {
            let (from, to) = after("from ").zip(after("to "))?;
            let word = RISING.first_in(self.words).xor(FALLING.first_in(self.words))?;
            let change = Operation::Change.apply(&[from, to])?.value();
            // "Cuts fees that range from 5 to 9" may be the source's own words.
            let is_own = self.grounds.lacking.contains(&word.term);
            (is_own && RISING.has(&word.lower) != change.is_sign_positive()).then(|| Doubt {
                text: self.statement[word.bytes.clone()].into(),
                instead: Some(format!("from {from} to {to}")),
                ..Doubt::default()
            })
        };
        let doubt = self
            .cells
            .and_then(Cells::direction)
            .unwrap_or_else(own)
            .filter(|_| self.doubts.is_empty());
        self.is_reversed |= doubt.is_some();
        self.doubts.extend(doubt);
    }

    /// The live text of the quotes and their lead-ins.
    pub fn cited(&self) -> String {
        let leads = self.grounds.quotes.iter().filter_map(|quote| quote.lead.as_ref());
        Vec::from_iter(leads.chain(&self.quotes).map(|it| it.page.live(it.bytes()))).join("\n")
    }

    pub fn headings(&self) -> String {
        let above = self
            .quotes
            .iter()
            .map(|it| format!("{} {}", it.page.surroundings(it.bytes().start), it.place()));
        Vec::from_iter(above.chain(self.cells.map(Cells::context))).join("\n")
    }

    fn context(&self) -> String {
        let neighbours = self.grounds.around.iter().map(|it| it.page.live(it.bytes()));
        Vec::from_iter(neighbours.chain([self.headings()])).join("\n")
    }
}
