//! Who said what in a transcript. Code picks the speakers, and checks each statement against that
//! speaker's own words alone.

use std::{cmp::Reverse, collections::BTreeMap, slice};

use carrel_text::{self as text, Excerpt};

use crate::{
    check::without_list_mark,
    english::{List, capitalized, terms},
    vetted::Vetted,
    writer::Writer,
};

/// In bytes. A shorter turn only asks, agrees or interrupts.
const SHORTEST_TURN: usize = 80;
/// A main speaker has at least one in so many of a part's words.
const LEAST_SHARE: usize = 4;
/// After any other verb, such as "doubted", the statement is not what the speaker holds.
const SAYING: List = List("added explained noted said stated");

pub(crate) struct Talk {
    turns: Vec<(String, Excerpt)>,
}

impl Talk {
    /// `None` unless the document is a transcript.
    pub fn of(pages: &[Excerpt]) -> Option<Self> {
        (!text::speakers(pages).is_empty()).then(|| Self { turns: text::turns(pages) })
    }

    /// Those who say much in `source`, or else the one who says the most.
    pub fn main_speakers(&self, source: &[Excerpt]) -> Vec<&str> {
        let mut lengths = BTreeMap::<&str, usize>::new();
        for (name, said) in self.within(source) {
            let length = said.text().len();
            *lengths.entry(name).or_default() += if length < SHORTEST_TURN { 1 } else { length };
        }
        let mut lengths = Vec::from_iter(lengths);
        lengths.sort_by_key(|it| Reverse(it.1));
        let total: usize = lengths.iter().map(|it| it.1).sum();
        let count = lengths.iter().filter(|it| it.1 * LEAST_SHARE >= total).count().max(1);
        lengths.into_iter().take(count).map(|it| it.0).collect()
    }

    /// The speaker that a sentence reports, and what it has them say: "Mira said that rent is due."
    fn reported<'s>(&self, sentence: &'s str) -> Option<(&str, &'s str)> {
        let (start, statement) = without_list_mark(sentence).split_once(" that")?;
        let statement = statement.strip_prefix([' ', ','])?.trim_start();
        let (name, _) =
            start.trim_start_matches("The ").rsplit_once(' ').filter(|it| SAYING.has(it.1))?;
        Some((&self.turns.iter().find(|it| it.0.eq_ignore_ascii_case(name))?.0, statement))
    }

    fn said_by(&self, speaker: &str, source: &[Excerpt]) -> Vec<Excerpt> {
        self.within(source).filter(|it| it.0 == speaker).map(|it| it.1).collect()
    }

    pub fn is_about_a_speaker(&self, sentence: &str) -> bool {
        self.turns
            .iter()
            .any(|it| sentence.strip_prefix(&it.0).is_some_and(|it| it.starts_with(' ')))
    }

    /// Who says what stands there, and those words without the speaker's name before them.
    pub fn spoken(&self, said: &Excerpt) -> Option<(&str, Excerpt)> {
        let (speaker, start) = self.within(slice::from_ref(said)).next()?;
        Some((speaker, said.at(start.bytes().start..said.bytes().end)?))
    }

    /// Checks a sentence. One that reports a speaker can rest only on their turns. If it `gets_label`, it
    /// is given without "Mira said that".
    pub async fn vet(
        &self,
        writer: &mut Writer<'_>,
        sentence: &str,
        source: &[Excerpt],
        gets_label: bool,
    ) -> Option<Vetted> {
        let Some((speaker, statement)) = self.reported(sentence) else {
            let evidence = writer.record.evidence(source, "");
            return Vetted::new(sentence, &evidence, writer.record.judge).await;
        };
        let evidence = writer.record.evidence(&self.said_by(speaker, source), "");
        let statement = without_echo(capitalized(statement).replace(" and that ", " and "));
        let vetted = Vetted::new(&statement, &evidence, writer.record.judge).await?;
        let text = if gets_label { vetted.text } else { without_list_mark(sentence).into() };
        Some(Vetted { text, ..vetted })
    }

    fn within(&self, source: &[Excerpt]) -> impl Iterator<Item = (&str, Excerpt)> {
        source.iter().flat_map(|part| {
            let first = self.turns.partition_point(|it| it.1.page.number < part.page.number);
            let on_page =
                self.turns[first..].iter().take_while(|it| it.1.page.number == part.page.number);
            on_page.filter_map(|(name, said)| {
                let (own, all) = (said.bytes(), part.bytes());
                let shared = own.start.max(all.start)..own.end.min(all.end);
                Some((name.as_str(), said.at(Some(shared).filter(|it| !it.is_empty())?)?))
            })
        })
    }
}

/// Talk says things twice, and a model follows it. A last clause with no word of its own goes.
fn without_echo(statement: String) -> String {
    let adds_nothing = |(start, last): &(&str, &str)| {
        let own = terms(last);
        !own.is_empty() && own.is_subset(&terms(start))
    };
    match statement.rsplit_once(", and ").filter(adds_nothing) {
        Some((start, _)) => format!("{start}."),
        None => statement,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_last_clause_goes_only_if_it_adds_nothing() {
        assert_eq!(
            without_echo("The roof is old, and the roof is old.".into()),
            "The roof is old."
        );
        let two = "The roof is old, and the roof leaks.";
        assert_eq!(without_echo(two.into()), two);
    }
}
