//! What a document is, from how it begins.

use carrel_error::{ErrorCode, Result};
use carrel_text::{self as text, Excerpt, Part};

use super::{OTHER_KIND, Task};
use crate::{
    budget::BYTES_PER_TOKEN,
    cell::highest,
    checklist::Checklist,
    english::{List, Word, terms, words},
    headings,
    phrasing::names_documents,
    prompts::{self, given_text},
    vetted::{LONGEST_QUOTE, Vetted, is_quotable},
    writer::Writer,
};

const SENTENCE_TOKENS: usize = 60;
/// The sentence is checked against so many of the first pages.
const OPENING_PAGES: usize = 3;
const INSTRUMENTS: List =
    List("addendum agreement amendment contract deed guarantee lease licence license");
const FEWEST_MENTIONS: usize = 3;
/// What a small model makes of the request's own words.
const ECHOES: [&str; 5] = [
    ", and on the subject is ",
    ", and on the subject of ",
    ", and the subject is ",
    ", and it is on the subject of ",
    " on the subject of ",
];
const BODIES: List = List("company corporation entity partnership");
/// In words.
const LONGEST_DESCRIPTION: usize = 6;
const WRITINGS: List =
    List("article briefing document guide manual memo memorandum note policy report review study");
const TELLING: List = List(
    "analyses analyzes assesses covers describes discusses examines explains outlines presents \
     provides reviews sets summarises summarizes",
);

impl<'a> Task<'a> {
    /// Adds one sentence on what it is, and gives that.
    pub(super) async fn open(&self, writer: &mut Writer<'_>) -> Result<Option<Vetted>> {
        writer.record.job.busy("Seeing what the document is");
        let (beginning, pages) =
            (self.beginning(writer), &self.pages[..self.pages.len().min(OPENING_PAGES)]);
        let (evidence, mut sentence) = (writer.record.evidence(pages, ""), None);
        let noun = if self.talk.is_some() { "meeting" } else { own_noun(self.pages) };
        for turns in self.brief.openings(&beginning, noun) {
            let reply = without_padding(self.jot(writer, turns, SENTENCE_TOKENS).await?);
            let Some(worded) = Vetted::first_of(&reply, &evidence, writer.record.judge).await
            else {
                break;
            };
            // A document seldom says in so many words what it is.
            if worded.is_faultless() {
                sentence = Some(worded);
                break;
            }
        }
        let sentence = sentence.or_else(|| by_title(pages));
        if let Some(sentence) = &sentence {
            writer.record.add(sentence.clone(), "").await;
        }
        Ok(sentence)
    }

    /// Adds the sentence in which it says what it is for, if it has one: "This report examines…".
    /// If the `opening` was made of that, it is given and not shown.
    pub(super) async fn give_purpose(
        &self,
        writer: &mut Writer<'_>,
        opening: Option<&Vetted>,
    ) -> Option<Vetted> {
        let tells = |it: &[Word]| {
            it[0].lower == "this" && WRITINGS.has(&it[1].lower) && TELLING.has(&it[2].lower)
        };
        let own = self
            .prose
            .body()
            .take_while(|it| it.position().0 as usize <= OPENING_PAGES)
            .find(|it| words(&it.said).windows(3).any(tells) && is_quotable(it))?;
        let sentence = Vetted::quoting(own, LONGEST_QUOTE);
        if !opening.is_some_and(|it| terms(&it.text).is_subset(&terms(&own.said))) {
            writer.record.separate();
            writer.record.add(sentence.clone(), "").await;
        }
        Some(sentence)
    }

    /// The user's choice, or else the one that its words show. The model is asked only where the
    /// signs are in another language, or if it is large enough to know better than they do.
    pub(super) async fn kind(&self, writer: &mut Writer<'_>) -> Result<Option<&'a Checklist>> {
        let all = self.asked.checklists;
        if let Some(chosen) = &self.asked.plan.kind {
            return Ok(all.iter().find(|it| it.name == *chosen));
        }
        let fitting = Checklist::fitting(all, self.pages);
        let signs_settle =
            self.document.language.is_english() && writer.traits.is_easily_distracted();
        if fitting.is_some() || signs_settle || all.is_empty() {
            return Ok(fitting);
        }
        let names = Vec::from_iter(all.iter().map(|it| it.name.clone()).chain([OTHER_KIND.into()]));
        let turns = prompts::kind(&self.beginning(writer), &names);
        match writer.scores(turns, &names).await {
            Err(error) if error.code == ErrorCode::Stopped => Err(error),
            // A server may be unable to choose, and can still write the summary.
            scores => Ok(scores.ok().and_then(|it| all.get(highest(&it)))),
        }
    }

    /// As much of its start as the model reads in a moment.
    fn beginning(&self, writer: &Writer) -> String {
        let bytes =
            BYTES_PER_TOKEN * writer.traits.cell_tokens().min(writer.traits.part_tokens() / 2);
        let text = String::from_iter(
            self.pages.iter().take(OPENING_PAGES).map(|it| given_text(it) + "\n\n"),
        );
        text::shortened(text.trim(), text[..text.floor_char_boundary(bytes)].chars().count())
    }
}

/// What a legal text calls itself most often, as in "this Amendment". Asked about "this document", a
/// model takes an amendment for what it amends.
fn own_noun(pages: &[Excerpt]) -> &'static str {
    let text = String::from_iter(pages.iter().map(|it| it.page.own_text(it.bytes()) + "\n"));
    let all = text::words(&text);
    let count = |noun: &str| all.windows(2).filter(|it| it[0] == "this" && it[1] == noun).count();
    let counted = INSTRUMENTS.0.split(' ').map(|noun| (count(noun), noun));
    counted.max().filter(|it| it.0 >= FEWEST_MENTIONS).map_or("document", |it| it.1)
}

/// A small model goes on to explain what such a document is, and makes up what each party is:
/// "Mill Ltd, a Welsh company, and…".
fn without_padding(reply: String) -> String {
    let start = [", a type of", ", which is a type of"].iter().find_map(|it| reply.find(it));
    let reply = start.map_or(reply.clone(), |at| format!("{}.", &reply[..at]));
    let reply = ECHOES.iter().fold(reply, |reply, echo| reply.replace(echo, " on "));
    let describes = |part: &str| {
        let own = words(part);
        own.len() <= LONGEST_DESCRIPTION
            && own.first().is_some_and(|it| List("a an").has(&it.lower))
            && own.last().is_some_and(|it| BODIES.has(&it.lower))
    };
    let mut parts = reply.split(", ");
    let first = (parts.next().unwrap_or_default().to_owned(), ", ");
    let add = |(kept, gap): (String, &str), part: &str| match describes(part) {
        true => (kept + if part.ends_with('.') { "." } else { "" }, " "),
        false => (kept + gap + part, ", "),
    };
    parts.fold(first, add).0
}

/// "Exhibit 10.1" is no title, and one that names a kind of document is likelier than "Draft".
fn by_title(pages: &[Excerpt]) -> Option<Vetted> {
    let first = pages.first()?;
    let headings = headings::front(first).filter(|it| it.marker.is_none());
    let titles = headings.filter_map(|it| first.at(it.bytes.clone())).filter(|it| {
        it.page.stretches_in(it.bytes()).is_empty() && Part::starting(it.text()).is_none()
    });
    let title =
        titles.min_by_key(|it| !words(it.text()).iter().any(|it| names_documents(&it.lower)))?;
    let words = Vec::from_iter(title.page.words(title.bytes()).split_whitespace()).join(" ");
    Some(Vetted::by_code(format!("The document is headed “{words}”."), &[title]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_opening_loses_what_only_pads_it() {
        for (reply, wanted) in [
            ("This is a lease, a type of contract that binds.", "This is a lease."),
            ("This is a lease, and on the subject is a mill.", "This is a lease on a mill."),
            ("It binds Mill, Inc., a Welsh company, and Mira.", "It binds Mill, Inc. and Mira."),
            ("It binds Mill Ltd, a Welsh company.", "It binds Mill Ltd."),
            ("It covers a mill, a barn, and a yard.", "It covers a mill, a barn, and a yard."),
        ] {
            assert_eq!(without_padding(reply.into()), wanted);
        }
    }
}
