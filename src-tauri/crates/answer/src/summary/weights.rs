//! How much a sentence matters to its document, as far as code can tell.

use std::collections::HashMap;

use carrel_text::{Excerpt, Heading, Part, amounts};

use crate::{
    cue,
    english::{List, Terms, terms, words},
    headings::subject,
    prose::Prose,
};

/// Under a heading that starts with one of these, a document sums itself up, or turns to a side.
const SUMMING_UP: List =
    List("abstract concluding conclusion conclusions executive highlights summary");
const ASIDE: List = List(
    "about defined definitions glossary interpretation miscellaneous reconciliation related \
     successors waiver",
);
/// A sentence that starts so is about a special case.
const SUPPOSING: [&str; 6] =
    ["If ", "In the event", "To the extent", "For purposes", "For the purpose", "As used"];
/// A writer says what a text is about in so many of its first sentences.
const LEAD: usize = 8;
/// With more telling words than this, a sentence gains nothing.
const MOST_TELLING: usize = 20;

/// Factors of a sentence's weight.
pub(super) const CUED: f64 = 3.0;
const SUMS_UP: f64 = 1.25;
const OPENS_SECTION: f64 = 1.2;
const HAS_FIGURE: f64 = 1.2;
const ON_THE_SIDE: f64 = 0.5;
/// What a word still counts once the summary has it.
const SAID: f64 = 0.6;

#[derive(Clone)]
pub(super) struct Weights<'a> {
    pub headings: &'a [Heading],
    /// The index of the first under which the document sums itself up.
    summary: Option<usize>,
    /// That of its references. Only appendices follow them.
    references: Option<usize>,
    cues: &'a [String],
    /// By how often the document's prose has each term.
    terms: HashMap<String, f64>,
}

impl<'a> Weights<'a> {
    /// `cues` are those of its kind's main points.
    pub fn new(prose: &Prose, headings: &'a [Heading], cues: &'a [String]) -> Self {
        let (mut weights, mut leading) = (HashMap::<String, f64>::new(), Terms::new());
        for (at, sentence) in prose.body().enumerate() {
            let (own, over) = (terms(&sentence.said), Heading::over(headings, sentence.start()));
            if at < LEAD || over.iter().any(|it| starts_with(SUMMING_UP, it.1)) {
                leading.extend(own.iter().cloned());
            }
            own.into_iter().for_each(|term| *weights.entry(term).or_default() += 1.0);
        }
        for (term, weight) in &mut weights {
            *weight = weight.ln_1p() * if leading.contains(term) { SUMS_UP } else { 1.0 };
        }
        let summary = headings.iter().position(|it| starts_with(SUMMING_UP, it));
        let references = headings.iter().rposition(|it| it.text.eq_ignore_ascii_case("references"));
        Self { headings, summary, references, cues, terms: weights }
    }

    /// Of a sentence that rests on `source`.
    pub fn of(&self, sentence: &str, source: Option<&Excerpt>) -> f64 {
        let cued = source.and_then(|it| self.cue_in(it.text())).map_or(1.0, |_| CUED);
        self.of_terms(&terms(sentence)) * source.map_or(1.0, |it| self.of_place(it)) * cued
    }

    pub fn of_terms(&self, own: &Terms) -> f64 {
        let sum: f64 = own.iter().filter_map(|it| self.terms.get(it)).sum();
        let count = own.len().max(1);
        sum / count as f64 * (count.min(MOST_TELLING) as f64).powf(0.3)
    }

    pub fn of_place(&self, source: &Excerpt) -> f64 {
        let (page, start) = (&source.page, source.bytes().start);
        let over = Heading::over(self.headings, source);
        let sums_up = over.iter().any(|it| Some(it.0) == self.summary);
        let follows = |(_, it): &(usize, &Heading)| {
            it.page == page.number
                && page.text.get(it.bytes.end..start).is_some_and(|gap| gap.trim().is_empty())
        };
        let is_aside = page.table_at(start).is_some()
            || SUPPOSING.iter().any(|it| source.text().starts_with(it))
            || self.is_under_aside(source);
        let factors = [
            (is_aside, ON_THE_SIDE),
            (sums_up, SUMS_UP),
            (!sums_up && over.iter().any(follows), OPENS_SECTION),
            (amounts(source.text()).iter().any(|it| it.unit.is_some()), HAS_FIGURE),
        ];
        factors.iter().filter(|it| it.0).map(|it| it.1).product()
    }

    pub fn is_under_aside(&self, source: &Excerpt) -> bool {
        let turns_aside = |(at, it): (usize, &Heading)| {
            starts_with(ASIDE, it)
                || self.references.is_some_and(|it| at > it)
                || Part::starting(&it.text).is_some_and(|it| it.is_attached())
                // A conclusion says again what an abstract has said.
                || (starts_with(SUMMING_UP, it) && Some(at) != self.summary)
        };
        Heading::over(self.headings, source).into_iter().any(turns_aside)
    }

    /// The index of the first that it has.
    pub fn cue_in(&self, said: &str) -> Option<usize> {
        cue::first_in(self.cues, said)
    }

    pub fn is_of_a_sum(&self, cue: usize) -> bool {
        self.cues[cue].contains('$')
    }

    /// Makes what has been said count for less.
    pub fn lessen(&mut self, said: &Terms) {
        for term in said {
            self.terms.entry(term.clone()).and_modify(|weight| *weight *= SAID);
        }
    }
}

fn starts_with(first_words: List, heading: &Heading) -> bool {
    first_words.is_in(&words(subject(heading).split(' ').next().unwrap_or_default()))
}
