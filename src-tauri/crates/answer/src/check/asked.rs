//! Faults that show only beside the question: a sentence can stand in its source, and still not
//! bear out what it passes for as an answer.

use carrel_text::{self as text, Amount, Bound, Doubt, Excerpt, Fact, Sort};

use super::{names::Names, review::Review, statement::FRAMING};
use crate::{
    arithmetic::Operation,
    english::{List, Word, bytes_in, terms, words, year},
    phrasing::{ASKING, bare, pieces},
};

/// In bytes: about one short line, as between a name and its role on a cover.
const BESIDE: usize = 40;

impl Review<'_> {
    /// The question's names that the statement takes over, and the time that the question is about,
    /// if nothing that was read has them. "What was paid in 2019?" is not answered by 2020's figure.
    pub(super) fn doubts_from_question(&self, names: &Names) -> Vec<Doubt> {
        let question = &self.evidence.question;
        let matters = |fact: &Fact| {
            let before = words(&question[..bytes_in(question, fact.text).start]).pop();
            let is_when =
                before.is_some_and(|it| List("during fiscal for fy in on").has(&it.lower));
            match fact.sort {
                Sort::Name => self.statement.starts_with(fact.text),
                Sort::Date | Sort::Number => {
                    is_when
                        && words(fact.text).iter().any(|it| year(&it.term).is_some())
                        && !fact.is_in(&self.evidence.source)
                }
                Sort::Quote => false,
            }
        };
        let doubt = |fact: Fact| match fact.sort {
            Sort::Name => names.doubt(&fact),
            _ => Some(names.missing(&fact)),
        };
        let mut doubts = Vec::from_iter(
            text::facts_in(question, self.evidence.language_of(question))
                .into_iter()
                .filter(matters)
                .filter_map(doubt),
        );
        doubts.retain(|new| !self.doubts.iter().any(|it| new.text.contains(&it.text)));
        doubts
    }

    /// Whether it gives no answer that its source could bear out.
    pub(super) fn misses_question(&self) -> bool {
        let question = &self.evidence.question;
        let asks_for_more = pieces(question).iter().take(2).any(|it| ASKING.has(&bare(it)));
        asks_for_more
            && (self.only_repeats(question)
                || self.skips_sum(question)
                || self.name_stands_apart(question)
                || self.skips_bound(question)
                || self.is_of_another_case(question))
    }

    /// "Which cost more than $6?" Rows that merely have a 6 don't show that anyone compared them with it.
    fn skips_bound(&self, question: &str) -> bool {
        let is_bound = |it: &Amount| matches!(it.bound, Some(Bound::Least | Bound::Most));
        let are_rows = self.quotes.iter().all(|it| it.page.table_at(it.bytes().start).is_some());
        are_rows
            && text::amounts(question).iter().any(is_bound)
            && !text::amounts(&self.cited()).iter().any(is_bound)
    }

    /// "What happens when you hold the button?" is not answered by what pressing it twice does.
    fn is_of_another_case(&self, question: &str) -> bool {
        let asked = words(question);
        let case = asked.iter().skip(1).skip_while(|it| !List("if when").has(&it.lower)).skip(1);
        let (said, cited) =
            (terms(self.statement), terms(&format!("{} {}", self.cited(), self.headings())));
        case.filter(|it| it.is_telling())
            .any(|it| said.contains(&it.term) && !cited.contains(&it.term))
    }

    /// "The rent is due monthly", for "Which rent is due monthly?". One half of an "or" is an answer.
    fn only_repeats(&self, question: &str) -> bool {
        let asked = terms(question);
        // "It is the case mentioned in the question" adds only words about the text.
        let adds =
            |it: &Word| it.is_telling() && !asked.contains(&it.term) && !FRAMING.has(&it.lower);
        !question.contains(" or ") && !self.words.iter().any(adds)
    }

    /// A bare figure from a row, where a total or the like was asked for and the row is none.
    fn skips_sum(&self, question: &str) -> bool {
        let cited = terms(&format!("{} {}", self.cited(), self.headings()));
        let is_left_out = |it: &_| Operation::is_named_by(it) && !cited.contains(&it.term);
        self.is_fragment()
            && !self.claimed.is_empty()
            && self.results.is_empty()
            && words(question).iter().any(is_left_out)
    }

    /// Whether the name that it answers with is cited from one place, and all that it says of that
    /// name from another.
    fn name_stands_apart(&self, question: &str) -> bool {
        let facts = text::facts_in(self.statement, self.language);
        let names =
            Vec::from_iter(facts.iter().filter(|it| it.sort == Sort::Name && !it.is_in(question)));
        let Some(name) = names.first().filter(|_| !self.is_fragment()) else { return false };
        let said = names.iter().fold(terms(self.statement), |rest, it| &rest - &terms(it.text));
        let (with, without): (Vec<_>, Vec<_>) =
            self.quotes.iter().partition(|it| name.is_in(it.text()));
        let is_tied = |own: &&Excerpt| {
            let around = format!("{} {}", own.text(), own.page.surroundings(own.bytes().start));
            let is_beside = |other: &&Excerpt| {
                let (a, b) = (own.bytes(), other.bytes());
                own.page == other.page
                    && a.start.max(b.start).saturating_sub(a.end.min(b.end)) <= BESIDE
            };
            !terms(&around).is_disjoint(&said) || without.iter().any(is_beside)
        };
        !with.is_empty() && !without.is_empty() && !with.iter().any(is_tied)
    }
}
