//! Finding a key fact as a practised reader does: by its heading, and by the words that such documents
//! use for it. No model is needed for that.

use carrel_error::Result;
use carrel_text::{Excerpt, Heading, ends_sentence};

use super::{Cell, Clause, Outcome, people::name_in};
use crate::{
    check::Evidence,
    cue::after,
    english::{List, terms},
    headings,
    phrasing::Topic,
    vetted::Vetted,
};

/// The relevance of a clause that is found in this way.
const CUED: f32 = 10.0;
/// In bytes. A shorter text with no full stop is a label.
const LONGEST_LABEL: usize = 200;

impl Cell<'_, '_> {
    /// The best first: those with a cue in an abstract, or else under a heading that names the subject, then
    /// the first under such a heading, then those with a cue elsewhere. Parts of sentences go last.
    pub(super) fn cued_clauses(&self, pages: &[Excerpt]) -> Vec<Clause> {
        let (column, cues) = (self.asking.column, self.asking.cues.unwrap_or_default());
        let wanted = terms(&format!("{} {}", column.title, Topic::of(&column.question).text));
        let names_it = |heading: &Heading| {
            let mut own = terms(headings::subject(heading));
            own.retain(|it| {
                it.len() > 1 && it.contains(char::is_alphabetic) && !List("articl section").has(it)
            });
            !own.is_empty() && 2 * own.intersection(&wanted).count() >= own.len()
        };
        let (headed, others): (Vec<_>, Vec<_>) =
            headings::of(pages).into_iter().partition(names_it);
        let leading =
            others.iter().find(|it| headings::subject(it).eq_ignore_ascii_case("abstract"));
        let may_hold = |page: &&Excerpt| {
            headed.iter().any(|it| it.page == page.page.number)
                || cues.iter().any(|cue| after(cue, &page.page.own_text(page.bytes())).is_some())
        };
        let all = Clause::all_of(&Evidence::new(
            &Vec::from_iter(pages.iter().filter(may_hold).cloned()),
            "",
        ));
        let first_under = |heading: &Heading| {
            let is_text = |it: &Clause| {
                ends_sentence(&it.said) || it.said.ends_with(':') || it.said.len() > LONGEST_LABEL
            };
            all.iter().position(|it| {
                it.excerpt().page.number >= heading.page
                    && is_text(it)
                    && heading.holds(it.excerpt())
            })
        };
        let firsts = Vec::from_iter(headed.iter().filter_map(first_under));
        let ranked = all.iter().enumerate().filter_map(|(at, clause)| {
            let cue = cues.iter().position(|cue| {
                after(cue, &clause.quote.excerpt.page.live_words(clause.excerpt().bytes()))
                    .is_some()
            });
            let rank = match cue {
                Some(_) if leading.is_some_and(|it| it.holds(clause.excerpt())) => 0,
                Some(_) if headed.iter().any(|it| it.holds(clause.excerpt())) => 1,
                _ if firsts.contains(&at) => 2,
                _ => cue.map(|_| 3)?,
            };
            (!clause.excerpt().is_boilerplate())
                .then(|| ((clause.citation().cut.start, rank, cue), clause))
        });
        let mut ranked = Vec::from_iter(ranked);
        ranked.sort_by_key(|it| it.0);
        ranked.into_iter().map(|it| Clause { relevance: CUED, ..it.1.clone() }).collect()
    }

    /// The name right after a cue: "governed by the laws of the State of Ohio".
    pub(super) fn cued_name(&self) -> Result<Option<Outcome>> {
        let cues = self.asking.cues.unwrap_or_default();
        if cues.is_empty() {
            return Ok(None);
        }
        let named = |clause: &Clause| {
            let said = clause.excerpt().page.live_words(clause.excerpt().bytes());
            let (cue, rest) = cues.iter().find_map(|cue| Some((cue, after(cue, &said)?)))?;
            // A label's value ends with its line.
            let rest = if cue.ends_with(':') { rest.lines().next()? } else { rest };
            // In a clause that is all in capitals, nothing shows where a name ends.
            let rest = Some(rest).filter(|it| it.contains(char::is_lowercase))?;
            let rest = Vec::from_iter(rest.split_whitespace()).join(" ");
            let rest = rest.strip_prefix("the ").unwrap_or(&rest);
            let name = name_in(rest, true).filter(|_| rest.starts_with(char::is_uppercase))?.0;
            let name = name.trim_end_matches('.').into();
            Some(Outcome::Stated(
                Vetted::by_code(name, std::slice::from_ref(clause.excerpt())),
                None,
            ))
        };
        Ok(self.cued_clauses(&self.pages()?).iter().find_map(named))
    }
}
