//! Finding a key fact as a practised reader does: by its heading, and by the words that such documents
//! use for it. No model is needed for that.

use std::collections::HashSet;

use carrel_text::{Heading, ends_sentence};

use super::{Cell, Fact};
use crate::{
    checklist::KeyColumn,
    cue,
    english::{List, Word, terms, words},
    headings,
    phrasing::Topic,
    prose::Sentence,
    vetted::LONGEST_FACT,
};

/// In bytes. A shorter text with no full stop is a label.
const LONGEST_LABEL: usize = 200;
/// These name no subject. "Payment Terms" is not on a contract's term.
const IDLE_IN_HEADINGS: List = List("article section terms");

/// Why a sentence is taken to give the fact, the surest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sign {
    CueInAbstract,
    CueUnderItsHeading,
    FirstUnderItsHeading,
    Cue,
}

impl Cell<'_, '_> {
    /// The best first. Parts of sentences go last.
    pub(super) fn cued<'p>(
        &self,
        Fact { key, prose, headings: all, .. }: Fact<'p>,
    ) -> Vec<(Sign, &'p Sentence)> {
        let names_it = self.naming(key);
        let (headed, others): (Vec<_>, Vec<_>) =
            all.iter().cloned().partition(|it| names_it(headings::subject(it)));
        let is_abstract = |it: &&Heading| headings::subject(it).eq_ignore_ascii_case("abstract");
        let leading = others.iter().find(is_abstract);
        let firsts = headed.iter().filter_map(|it| prose.under(it).next());
        let firsts = HashSet::<_>::from_iter(firsts.map(Sentence::position));

        let ranked = prose.sentences.iter().filter_map(|sentence| {
            // A cue counts only if the quotation would show it.
            let (shown, title) = (sentence.abridged(LONGEST_FACT), sentence.title.as_deref());
            let cue = cue::first_in(&key.cues, &shown);
            let has_its_title = title.is_some_and(&names_it);
            let is_headed =
                || has_its_title || !Heading::over(&headed, sentence.start()).is_empty();
            let is_text =
                ends_sentence(&shown) || shown.contains(':') || shown.len() > LONGEST_LABEL;
            let sign = match cue {
                Some(_) if leading.is_some_and(|it| it.holds(sentence.start())) => {
                    Sign::CueInAbstract
                }
                Some(_) if is_headed() => Sign::CueUnderItsHeading,
                _ if has_its_title || is_text && firsts.contains(&sentence.position()) => {
                    Sign::FirstUnderItsHeading
                }
                _ => cue.map(|_| Sign::Cue)?,
            };
            let titled = format!("{} {}", title.unwrap_or_default(), sentence.said);
            let is_apt =
                !sentence.is_boilerplate() && cue::first_in(&key.unless, &titled).is_none();
            is_apt.then(|| ((!sentence.is_whole(), sign, cue), sentence))
        });
        let mut ranked = Vec::from_iter(ranked);
        ranked.sort_by_key(|it| it.0);
        ranked.into_iter().map(|((_, sign, _), sentence)| (sign, sentence)).collect()
    }

    /// Tells whether a heading names the fact: by its list, or else by half of the heading's words.
    fn naming<'f>(&self, fact: &'f KeyColumn) -> impl Fn(&str) -> bool + use<'f> {
        let column = self.asking.column;
        let wanted = terms(&format!("{} {}", column.title, Topic::of(&column.question).text));
        move |heading| {
            if !fact.headings.is_empty() {
                return cue::first_in(&fact.headings, heading).is_some()
                    && cue::first_in(&fact.unless, heading).is_none();
            }
            let tells = |it: &Word| {
                it.is_telling()
                    && it.lower.len() > 1
                    && it.lower.contains(char::is_alphabetic)
                    && !IDLE_IN_HEADINGS.has(&it.lower)
            };
            let own = Vec::from_iter(words(heading).into_iter().filter(tells));
            !own.is_empty()
                && 2 * own.iter().filter(|it| wanted.contains(&it.term)).count() >= own.len()
        }
    }
}
