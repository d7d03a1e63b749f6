//! What a document is, from how it begins.

use carrel_error::{ErrorCode, Result};
use carrel_text::{self as text, Excerpt, Part};

use super::{OTHER_KIND, Task, weights::prose};
use crate::{
    budget::BYTES_PER_TOKEN,
    cell::highest,
    checklist::Checklist,
    english::{List, Word, words},
    headings,
    prompts::{self, given_text},
    vetted::{Vetted, is_quotable},
    writer::Writer,
};

const SENTENCE_TOKENS: usize = 60;
/// The sentence is checked against so many of the first pages.
const OPENING_PAGES: usize = 3;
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
        for turns in self.brief.openings(&beginning, self.talk.is_some()) {
            let reply = self.jot(writer, turns, SENTENCE_TOKENS).await?;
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
    pub(super) async fn give_purpose(&self, writer: &mut Writer<'_>) -> Option<Vetted> {
        let tells = |it: &[Word]| {
            it[0].lower == "this" && WRITINGS.has(&it[1].lower) && TELLING.has(&it[2].lower)
        };
        let own = prose(&self.pages[..self.pages.len().min(OPENING_PAGES)])
            .into_iter()
            .find(|it| words(it.excerpt.text()).windows(3).any(tells) && is_quotable(it))?;
        let sentence = Vetted::quoting(&own);
        writer.record.separate();
        writer.record.add(sentence.clone(), "").await;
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

/// "Exhibit 10.1" is no title.
fn by_title(pages: &[Excerpt]) -> Option<Vetted> {
    let first = pages.first()?;
    let headings = headings::front(first).filter(|it| it.marker.is_none());
    let title = headings.filter_map(|it| first.at(it.bytes.clone())).find(|it| {
        it.page.stretches_in(it.bytes()).is_empty() && Part::starting(it.text()).is_none()
    })?;
    let words = Vec::from_iter(title.page.words(title.bytes()).split_whitespace()).join(" ");
    Some(Vetted::by_code(format!("The document is headed “{words}”."), &[title]))
}
