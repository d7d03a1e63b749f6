//! What a discussion was about: the phrases that it keeps coming back to. Asked for that, a small model
//! names whatever came last.

use std::{cmp::Reverse, collections::HashMap};

use carrel_error::Result;
use carrel_text::{self as text, Excerpt};

use super::Cell;
use crate::{
    english::{List, Word, words},
    vetted::Vetted,
};

const OF_SUBJECTS: List = List("subjects topics");
/// Talk is full of these, and they name nothing.
const IDLE: List = List(
    "actually back bit cause come down get going gonna good got guess kind know like little look lot \
     make many maybe mean much off okay old out perhaps probably quite really right say see sort sure \
     take thank thing things think upon wanna want well yeah yes",
);
const FEWEST_MENTIONS: usize = 3;
const MOST: usize = 6;

impl Cell<'_, '_> {
    /// `None` unless the question asks for the subjects, and the document has such phrases.
    pub(super) fn subjects(&self) -> Result<Option<Vetted>> {
        if !OF_SUBJECTS.is_in(&words(&self.asking.column.question)) {
            return Ok(None);
        }
        let found = recurring(&self.pages()?);
        let phrases = Vec::from_iter(found.iter().map(Excerpt::text)).join("; ");
        Ok((!found.is_empty()).then(|| Vetted::by_code(phrases, &found)))
    }
}

/// The commonest pairs of words, each where it first stands, and in that order. No two share a word.
fn recurring(pages: &[Excerpt]) -> Vec<Excerpt> {
    let mut pairs = HashMap::<[String; 2], (usize, Excerpt)>::new();
    for page in pages.iter().filter(|it| it.page.language.is_english()) {
        let live = page.page.blanked(page.bytes());
        let names_something = |it: &Word| {
            let written = &live[it.bytes.clone()];
            written.len() > 2
                && written.chars().all(|c| c.is_lowercase() || c == '-')
                && !IDLE.has(written)
                && !text::is_stop_word(written)
                && text::amounts(written).is_empty()
        };
        // A word with hyphens counts as its last part.
        let mut all = words(&live);
        all.reverse();
        all.dedup_by_key(|it| it.bytes.clone());
        for [second, first] in all.array_windows().rev() {
            if first.gap_to(second, &live) == " "
                && names_something(first)
                && names_something(second)
            {
                let start = page.bytes().start;
                let Some(place) = page.at(start + first.bytes.start..start + second.bytes.end)
                else {
                    continue;
                };
                pairs.entry([first.term.clone(), second.term.clone()]).or_insert((0, place)).0 += 1;
            }
        }
    }
    let order = |it: &Excerpt| (it.page.number, it.bytes().start);
    let mut pairs = Vec::from_iter(pairs.into_iter().filter(|it| it.1.0 >= FEWEST_MENTIONS));
    pairs.sort_by_key(|(_, (count, place))| (Reverse(*count), order(place)));
    let (mut used, mut chosen) = (Vec::new(), Vec::new());
    for (terms, (_, place)) in pairs {
        if chosen.len() < MOST && !terms.iter().any(|it| used.contains(it)) {
            used.extend(terms);
            chosen.push(place);
        }
    }
    chosen.sort_by_key(order);
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::excerpts;

    #[test]
    fn subjects_are_phrases_that_recur_and_no_names_numbers_or_idle_words() {
        let talk = "Mira Okafor: I really think the well-known flour mill, boiler repairs and forty five \
            flour sacks matter. Boiler repairs, then. The flour mill. ";
        let pages = excerpts("a", &[&talk.repeat(3), "A new roof. A new roof."]);
        let found = recurring(&pages);
        assert_eq!(
            Vec::from_iter(found.iter().map(Excerpt::text)),
            ["flour mill", "boiler repairs", "sacks matter"]
        );
    }
}
