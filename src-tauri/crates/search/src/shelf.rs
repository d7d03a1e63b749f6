//! Some of a vault's documents, as the corpus of an answer.

use std::{collections::HashSet, sync::Arc};

use async_trait::async_trait;
use carrel_answer::{Corpus, Depth, Found, Match, Source};
use carrel_encoders::Texts;
use carrel_error::Result;
use carrel_job::Job;
use carrel_text::{Page, Span, Words};
use carrel_vault::{DocumentRow, PassageRow, Scope, Vault};

use crate::{
    finder::{Finder, Ranked},
    question::Question,
    ranking::only_names,
    references,
};

/// How many passages are looked for. A large model may be given all that are found for an answer.
const CANDIDATES: usize = 20;
const FOR_AN_ANSWER: usize = 80;
/// So many of the best passages bring what they refer to.
const REFERRING: usize = 2;
/// A passage that the reranker scores this far below the best would only distract the model.
const FAR_BELOW: f32 = 6.0;
/// If none scores more than this, the question is probably about the document as a whole.
const NO_MATCH: f32 = -5.0;

#[derive(Debug)]
pub struct Shelf {
    finder: Finder,
    vault: Arc<Vault>,
    documents: Vec<DocumentRow>,
    ids: Vec<String>,
    sources: Vec<Source>,
    /// Hears how each search is going.
    job: Job,
}

impl Shelf {
    pub fn new(
        finder: &Finder,
        vault: &Arc<Vault>,
        documents: Vec<DocumentRow>,
        job: &Job,
    ) -> Self {
        let source = |row: &DocumentRow| Source {
            id: row.id.clone(),
            name: row.name.clone(),
            pages: row.pages,
            paging: row.paging,
            language: row.language,
            reading: row.reading,
            text_bytes: row.text_bytes,
            scanned: row.ocr.clone(),
            unreadable: row.unreadable.clone(),
            partial: row.partial.clone(),
        };
        Self {
            finder: finder.clone(),
            vault: Arc::clone(vault),
            ids: documents.iter().map(|row| row.id.clone()).collect(),
            sources: documents.iter().map(source).collect(),
            documents,
            job: job.clone(),
        }
    }

    pub fn ids(&self) -> &[String] {
        &self.ids
    }

    pub fn documents(&self) -> &[DocumentRow] {
        &self.documents
    }

    /// With only the documents whose ids it `keeps`.
    pub fn narrowed(&self, keeps: impl Fn(&str) -> bool) -> Self {
        let documents = self.documents.iter().filter(|it| keeps(&it.id)).cloned().collect();
        Self::new(&self.finder, &self.vault, documents, &self.job)
    }

    fn worth_reading(&self, ranked: Ranked, question: &str) -> Result<Vec<PassageRow>> {
        let Ranked { mut passages, pinned, scores, .. } = ranked;
        if let Some(best) = scores.values().copied().reduce(f32::max) {
            let mut rest = passages.split_off(pinned.min(passages.len()));
            rest.retain(|it| match scores.get(&it.id) {
                Some(&score) => score >= best - FAR_BELOW && !only_names(it),
                None => !it.page.language.is_english(),
            });
            if self.ids.len() == 1 && (best < NO_MATCH || is_about_the_whole(question)) {
                passages.extend(self.openings(1)?);
            }
            passages.extend(rest);
        }
        let after = REFERRING.min(passages.len());
        let needed =
            passages[..after].iter().map(|it| references::needed_by(&self.vault, it, question));
        let needed = needed.collect::<Result<Vec<_>>>()?.concat();
        passages.splice(after..after, needed);
        let mut seen = HashSet::new();
        passages.retain(|it| it.is_live() && seen.insert(it.id));
        if passages.is_empty() {
            return self.openings(CANDIDATES.div_ceil(self.ids.len().max(1)).min(4) as u32);
        }
        Ok(passages)
    }

    /// So many of the first passages of `each` document.
    fn openings(&self, each: u32) -> Result<Vec<PassageRow>> {
        let mut passages = Vec::new();
        for id in self.ids.iter().take(CANDIDATES) {
            passages.extend(self.vault.opening_passages(id, each)?);
        }
        Ok(self.vault.passages(&passages)?)
    }
}

/// "Who signed this agreement?" A document says at its start what it is, and who it is by and for.
fn is_about_the_whole(question: &str) -> bool {
    matches!(&carrel_text::words(question)[..], [.., this, noun]
        if this == "this" && (noun == "case" || carrel_answer::names_documents(noun)))
}

#[async_trait]
impl Corpus for Shelf {
    fn sources(&self) -> &[Source] {
        &self.sources
    }

    fn page(&self, document: &str, number: u32, reading: u32) -> Result<Page> {
        Ok(self.vault.page_as_read(document, number, reading)?)
    }

    async fn find(&self, question: &str, earlier: &[&str], depth: Depth) -> Result<Found> {
        let Self { finder, vault, documents, job, .. } = self;
        let mut unindexed = Vec::new();
        if depth != Depth::Keywords {
            unindexed = finder.index_if_quick(vault, documents, job).await?;
            job.busy("Finding the best passages");
        }
        let question = Question::new(question, earlier);
        let wanted = if depth == Depth::Full { FOR_AN_ANSWER } else { CANDIDATES };
        let ranked = finder.find(vault, &question, Some(documents), wanted, depth, job).await?;
        let (matches, is_weak) = (ranked.passages.iter().map(to_match).collect(), ranked.is_weak);
        let worth_reading =
            self.worth_reading(ranked, &question.text)?.iter().map(to_match).collect();
        Ok(Found { matches, worth_reading, is_weak, unindexed })
    }

    async fn rerank(&self, question: &str, texts: Vec<String>) -> Result<Option<Vec<f32>>> {
        let encoders = &self.finder.runtime.encoders;
        let Some(models) = encoders.models() else { return Ok(None) };
        let pairs = texts.into_iter().map(|text| Texts::Pair(question.into(), text)).collect();
        let scores = self.job.unless_stopped(encoders.encode(&models.reranker, pairs)).await?;
        Ok(scores
            .inspect_err(|error| self.job.notice(error.to_string()))
            .ok()
            .map(|it| it.concat()))
    }

    fn only(&self, document: &str) -> Box<dyn Corpus> {
        Box::new(self.narrowed(|id| id == document))
    }

    fn holds(&self, words: Words) -> bool {
        let found = self.vault.match_words(words, Scope::Documents(&self.ids), 1);
        !found.is_ok_and(|found| found.is_empty())
    }

    fn says(&self, words: Words) -> bool {
        let has_them = |PassageRow { page, place, .. }: &PassageRow| {
            let is_plain = page.unsaid(&place.bytes).next().is_none()
                && page.comments(&place.bytes).is_empty();
            is_plain || words.are_in(&page.own_text(&place.bytes), page.language)
        };
        let said = || -> Result<bool> {
            let found = self.vault.match_words(words, Scope::Documents(&self.ids), usize::MAX)?;
            for (id, _) in found {
                if self.vault.passages(&[id])?.iter().any(has_them) {
                    return Ok(true);
                }
            }
            Ok(false)
        };
        said().unwrap_or(true)
    }

    fn note(&self, document: &str, recipe: &str) -> Result<Option<String>> {
        Ok(self.vault.summary_note(document, recipe)?)
    }

    fn keep_note(&self, document: &str, recipe: &str, text: &str) -> Result<()> {
        Ok(self.vault.set_summary_note(document, recipe, text)?)
    }
}

fn to_match(PassageRow { document, page, place, .. }: &PassageRow) -> Match {
    let (bytes, reading) = (place.bytes.clone(), page.reading);
    let span = Span { document: document.clone(), page: page.number, bytes, reading };
    Match { span, header: place.header.clone() }
}
