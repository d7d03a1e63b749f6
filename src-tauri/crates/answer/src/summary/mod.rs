//! A summary: one sentence on what a document is, its key facts, and then its main points.
//!
//! [`reading`] gives the model every page, in order, and gets its notes. [`choice`] checks each of
//! their sentences before it is shown, and [`points`] files it under the document's own heading.

mod choice;
mod facts;
mod opening;
mod parts;
mod picks;
mod points;
mod reading;
#[cfg(test)]
mod tests;
mod weights;

use std::ops::Range;

use carrel_error::{Error, Result};
use carrel_text::{self as text, Citation, Excerpt, Heading, Span, as_markdown};

pub use self::facts::{KeyFact, KeyFacts};
use self::{choice::Choice, points::Points};
use crate::{
    answer::{Answer, Ending},
    author::{Prompt, Turn},
    checklist::Checklist,
    corpus::{Source, excerpts_at},
    headings,
    plan::{SummaryLength, SummaryPlan},
    prompts::{self, Brief},
    prose::Prose,
    talk::Talk,
    vetted::Vetted,
    writer::{Desk, Writer},
};

/// The kind of a document that no checklist fits. It has no key facts.
pub const OTHER_KIND: &str = "Other";
const TOGETHER_TOKENS: usize = 200;

#[derive(Debug, Clone, Copy)]
pub struct Summarizing<'a> {
    pub plan: &'a SummaryPlan,
    /// The kinds that a document may be of.
    pub checklists: &'a [Checklist],
    /// Whether the user has seen this summary and wants other words. If not, it goes on from the
    /// notes that were written before.
    pub anew: bool,
}

/// The summary of one document.
struct Task<'a> {
    asked: Summarizing<'a>,
    document: &'a Source,
    pages: &'a [Excerpt],
    prose: &'a Prose,
    headings: &'a [Heading],
    brief: Brief<'a>,
    /// Set if the document is a transcript.
    talk: Option<Talk>,
    /// Its stretch of the progress bar.
    bar: Range<f64>,
    /// The most tokens for its main points, if the caller set a limit.
    limit: Option<usize>,
}

pub async fn summarize(desk: Desk<'_>, asked: Summarizing<'_>) -> Answer {
    let mut writer = Writer::new(desk);
    let ended = write(&mut writer, asked).await;
    writer.finish(ended).await
}

async fn write(writer: &mut Writer<'_>, asked: Summarizing<'_>) -> Result<Ending> {
    let documents = writer.record.corpus.sources();
    if documents.is_empty() {
        return Err(Error::failed("There is nothing to summarize. Add a document first"));
    }
    writer.meet_author().await?;
    let several = documents.len() > 1;
    let total: usize = documents.iter().map(|document| document.text_bytes).sum();
    let shares = documents.len() + usize::from(several);
    let limit = writer.traits.max_tokens.map(|tokens| (tokens / shares).max(1));
    let (mut done, mut summaries) = (0.0, Vec::new());
    for document in documents {
        if several {
            writer.record.head(&format!("### {}", as_markdown(&document.name)));
        }
        let bar = done..done + document.text_bytes as f64 / total.max(1) as f64;
        done = bar.end;
        writer.sequel = None;
        let start = writer.record.draft.text().len();
        let pages = &document.excerpts(writer.record.corpus)?;
        let brief = Brief::new(asked.plan, writer.instructions, pages);
        let (prose, headings, talk) = (&Prose::of(pages), &headings::all(pages), Talk::of(pages));
        Task { asked, document, pages, prose, headings, brief, talk, bar, limit }
            .write(writer)
            .await?;
        let summary = writer.record.draft.text().get(start..).unwrap_or_default().trim().to_owned();
        summaries.push((document.name.as_str(), summary));
    }
    if several {
        together(writer, asked.plan, summaries, limit).await?;
    }
    Ok(Ending::Done)
}

impl Task<'_> {
    async fn write(&self, writer: &mut Writer<'_>) -> Result<()> {
        if self.pages.iter().all(|page| page.page.all_unsaid(page.bytes()).is_some()) {
            let name = &self.document.name;
            return Err(Error::failed(format!(
                "All of the text of {name} is struck out or hidden"
            )));
        }
        let SummaryPlan { length, focus, .. } = self.asked.plan;
        writer.label(format!("the summary of {}", self.document.name));
        let (mut shown, mut cues) = (Vec::new(), &[][..]);
        if *length != SummaryLength::Brief {
            shown.extend(self.open(writer).await?.map(Vetted::without_sources));
            if focus.is_empty() {
                let kind = self.kind(writer).await?;
                if kind.is_none() {
                    shown.extend(self.give_purpose(writer, shown.first()).await);
                }
                shown.extend(self.give_facts(writer, kind).await?);
                cues = kind.map_or(cues, |it| &it.main_points);
            }
        }
        let helps = *length == SummaryLength::Standard
            && focus.is_empty()
            && self.talk.is_none()
            && self.document.language.is_english()
            && writer.traits.is_easily_distracted();
        let choice = Choice::new(self, cues, shown, helps);
        self.read(writer, &mut Points::new(self, choice)).await
    }

    /// Whether its points stand under headings or speakers' names. A brief one is one paragraph.
    fn has_labels(&self) -> bool {
        self.asked.plan.length != SummaryLength::Brief
    }

    /// Has the author write a few words, unless it has written them before.
    async fn jot(
        &self,
        writer: &mut Writer<'_>,
        turns: Vec<Turn>,
        max_tokens: usize,
    ) -> Result<String> {
        let (corpus, document) = (writer.record.corpus, &self.document.id);
        let recipe = recipe(&writer.traits.writing, &turns, max_tokens);
        if let Some(stored) = corpus.note(document, &recipe)?.filter(|_| !self.asked.anew) {
            return Ok(stored);
        }
        let text = writer.aside(turns, max_tokens).await?;
        // A full disk costs only the chance to use it again.
        corpus.keep_note(document, &recipe, &text).ok();
        Ok(text)
    }
}

/// All that a stored note depends on.
fn recipe(model: &str, turns: &[Turn], max_tokens: usize) -> String {
    format!("{model} {max_tokens}{}", String::from_iter(turns.iter().map(|it| it.content.as_str())))
}

/// A last paragraph on all of the documents, from the start of each one's summary.
async fn together(
    writer: &mut Writer<'_>,
    plan: &SummaryPlan,
    summaries: Vec<(&str, String)>,
    limit: Option<usize>,
) -> Result<()> {
    let characters = writer.traits.context / summaries.len();
    let quoted = |(name, summary): &(&str, String)| {
        let start = text::chunks(summary, characters).first().copied().unwrap_or_default();
        format!("Document: {name}\n{start}")
    };
    let text = Vec::from_iter(summaries.iter().map(quoted)).join("\n\n");
    let prompt =
        Prompt::without_thinking(prompts::summarize_together(&text, plan, writer.instructions));
    if writer.author.measure(&prompt).await? + TOGETHER_TOKENS > writer.traits.context {
        writer
            .record
            .job
            .notice("There are too many documents for a paragraph on all of them together.");
        return Ok(());
    }

    // Its claims can rest only on what the summaries rest on.
    let span = |Citation { document, page, bytes, .. }: &Citation| {
        let source = writer.record.corpus.sources().iter().find(|it| it.id == *document)?;
        let (document, reading) = (document.clone(), source.reading);
        Some(Span { document, page: *page, bytes: bytes.clone()?, reading })
    };
    let cited = Vec::from_iter(writer.record.draft.citations.iter().filter_map(span));
    let evidence = writer.record.evidence(&excerpts_at(writer.record.corpus, &cited)?, "");
    writer.sequel = None;
    writer.label("the paragraph on all of the documents");
    let progress = |_| ("Putting the summary together".into(), 1.0);
    let note = writer.note(&prompt, limit.unwrap_or(TOGETHER_TOKENS), &progress, &|_| {}).await?;

    // No one passage says how two documents differ, so a sentence needs only to have no fault.
    let mut kept = Vec::new();
    for sentence in text::sentences(&note) {
        kept.extend(
            Vetted::new(sentence, &evidence, writer.record.judge)
                .await
                .filter(Vetted::is_faultless),
        );
    }
    writer.record.head("### Taken together");
    if kept.is_empty() {
        writer.record.edit(|draft| draft.insert("No statement on all of them passed the check."));
    }
    for sentence in kept {
        writer.record.add(sentence, " ").await;
    }
    Ok(())
}
