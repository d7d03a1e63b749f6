//! The names, dates and quotations of a statement, and where the documents have what it lacks.

use carrel_text::{Doubt, Excerpt, Fact, Sort};

use super::{evidence::Evidence, standing};
use crate::english::{List, words};

/// In capitals by the custom of contracts, and no one's name.
const COMMON_TERMS: List = List("agreement contract parties party");

/// What a statement's facts are looked for in.
pub(super) struct Names<'a> {
    pub evidence: &'a Evidence<'a>,
    pub quotes: &'a [Excerpt],
    /// Their live text.
    pub cited: &'a str,
    /// Their headings, their tables' headers and their neighbours.
    pub context: &'a str,
    pub cites_comment: bool,
}

impl Names<'_> {
    /// A date must stand in or around the cited text. A name or a quotation need only be the
    /// documents' own: a sentence says "the company" where its claim gives the name.
    pub fn doubt(&self, fact: &Fact) -> Option<Doubt> {
        if fact.is_in(self.cited) {
            return standing::misread(fact, self.quotes);
        }
        let is_excused = match fact.sort {
            Sort::Name => self.is_said(fact) || is_description(fact.text),
            Sort::Quote => self.is_said(fact),
            Sort::Date | Sort::Number => {
                fact.is_in(self.context)
                    || (fact.is_in(&self.evidence.question) && self.is_said(fact))
            }
        };
        standing::unsaid_fact(fact, self.quotes)
            .or_else(|| (!is_excused).then(|| self.missing(fact)))
    }

    /// For a fact that the cited text lacks.
    pub fn missing(&self, fact: &Fact) -> Doubt {
        let elsewhere = self.is_said(fact) || fact.is_in(&self.evidence.comments);
        let others = if elsewhere { &[][..] } else { &self.evidence.excerpts };
        let unsaid = standing::unsaid_fact(fact, self.quotes)
            .or_else(|| standing::unsaid_fact(fact, others));
        unsaid.unwrap_or(Doubt { text: fact.text.into(), elsewhere, ..Doubt::default() })
    }

    fn is_said(&self, fact: &Fact) -> bool {
        let Evidence { source, comments, documents, .. } = self.evidence;
        fact.is_in(source)
            || (self.cites_comment && fact.is_in(comments))
            || documents.as_ref().is_some_and(|it| it.says(fact))
    }
}

/// "The Agreement" and "the Indemnifying Party" say what they mean, so a judge can weigh them.
fn is_description(name: &str) -> bool {
    words(name).split_last().is_some_and(|(last, others)| {
        COMMON_TERMS.has(&last.lower) && others.iter().all(|it| it.lower.ends_with("ing"))
    })
}
