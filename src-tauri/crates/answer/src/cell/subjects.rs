//! What a discussion was about: what its chair announces, or else the phrases that it keeps coming back
//! to. Asked for that, a small model names whatever came last.

use std::{cmp::Reverse, collections::HashMap};

use carrel_error::Result;
use carrel_text::{self as text, Excerpt};

use super::Cell;
use crate::{
    cue,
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
const FEWEST_ANNOUNCED: usize = 3;
const MOST_ANNOUNCED: usize = 12;
/// In words: of the sentence that announces a subject, and of the subject.
const LONGEST: (usize, usize) = (30, 12);

impl Cell<'_, '_> {
    /// `None` unless the question asks for the subjects, and the document has such phrases.
    pub(super) fn subjects(&self) -> Result<Option<Vetted>> {
        if !OF_SUBJECTS.is_in(&words(&self.asking.column.question)) {
            return Ok(None);
        }
        let pages = self.pages()?;
        let mut found = announced(&pages, self.asking.cues());
        if found.len() < FEWEST_ANNOUNCED {
            found = recurring(&pages);
        }
        let phrases = Vec::from_iter(found.iter().map(Excerpt::text)).join("; ");
        Ok((!found.is_empty()).then(|| Vetted::by_code(phrases, &found)))
    }
}

/// What follows a cue in the words of the first speaker, who is taken for the chair. In "the roof from
/// Mira Okafor", the name is that of who speaks next.
fn announced(pages: &[Excerpt], cues: &[String]) -> Vec<Excerpt> {
    let turns = text::turns(pages);
    let subject = |(said, sentence): (&Excerpt, &str)| {
        let rest = cues.iter().find_map(|it| cue::after(it, sentence))?.trim().strip_suffix('.')?;
        let handing_over =
            rest.rsplit_once(" from ").filter(|it| it.1.starts_with(char::is_uppercase));
        let subject = handing_over.map_or(rest, |it| it.0).trim_end_matches([',', ' ']);
        let subject = subject.strip_suffix(" now").unwrap_or(subject);
        let (all, own, place) = (words(sentence), words(subject), said.part(subject));
        let names_something = own.iter().any(|it| it.is_telling() && !IDLE.has(&it.lower));
        let is_live = place.page.unsaid(place.bytes()).next().is_none();
        (all.len() <= LONGEST.0 && own.len() <= LONGEST.1 && names_something && is_live)
            .then_some(place)
    };
    let chairs = turns.iter().filter(|it| it.0 == turns[0].0).map(|it| &it.1);
    let sentences =
        chairs.flat_map(|said| text::sentences(said.text()).into_iter().map(move |it| (said, it)));
    sentences.filter_map(subject).take(MOST_ANNOUNCED).collect()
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
    fn the_chair_announces_subjects_and_no_one_else_does() {
        let talk = "Mira: The first item is the roof. Shall we turn to the well?\nTomas: I turn to gin.\n\
            Mira: Let us turn to flour from the mill, from Tomas Berg. Now we turn to that.";
        let found = announced(&excerpts("a", &[talk]), &["item is".into(), "turn to".into()]);
        assert_eq!(
            Vec::from_iter(found.iter().map(Excerpt::text)),
            ["the roof", "flour from the mill"]
        );
    }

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
