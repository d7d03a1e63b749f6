//! What a task answers from: the vault with its search, or a few strings in a test.

use std::{fmt::Debug, ops::Range};

use async_trait::async_trait;
use carrel_error::Result;
use carrel_text::{Excerpt, Language, Page, Paging, Span, Words, some_of};
use serde::Deserialize;
use specta::Type;

/// English takes about four. No real text takes more than this.
const MOST_BYTES_PER_TOKEN: usize = 8;

#[async_trait]
pub trait Corpus: Debug + Send + Sync {
    fn sources(&self) -> &[Source];

    /// With the text that it had in that reading of its document.
    fn page(&self, document: &str, number: u32, reading: u32) -> Result<Page>;

    /// `earlier` holds the questions that came before, oldest first.
    async fn find(&self, question: &str, earlier: &[&str], depth: Depth) -> Result<Found>;

    /// How well each text answers the question: above zero, it probably does. `None` with no reranker.
    async fn rerank(&self, question: &str, texts: Vec<String>) -> Result<Option<Vec<f32>>>;

    /// One of its documents, by id.
    fn only(&self, document: &str) -> Box<dyn Corpus>;

    /// Whether any one passage holds the words. True if that can't be told.
    fn holds(&self, words: Words) -> bool;

    /// The same, of the documents' own live text: nothing struck or hidden, and no comment.
    fn says(&self, words: Words) -> bool;

    /// A section of a summary that was written before. `recipe` holds all that it depends on.
    fn note(&self, document: &str, recipe: &str) -> Result<Option<String>>;

    fn keep_note(&self, document: &str, recipe: &str, text: &str) -> Result<()>;
}

/// A document of a corpus.
#[derive(Debug, Clone, PartialEq)]
pub struct Source {
    pub id: String,
    pub name: String,
    pub pages: u32,
    pub paging: Paging,
    pub language: Language,
    pub reading: u32,
    pub text_bytes: usize,
    /// Pages that OCR has read.
    pub scanned: Vec<u32>,
    /// Pages that show something, and gave no text.
    pub unreadable: Vec<u32>,
    /// Pages that gave text, and show more that could not be read.
    pub partial: Vec<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Type)]
#[serde(rename_all = "lowercase")]
pub enum Depth {
    /// At once, with no model.
    Keywords,
    /// By meaning too, if the search models are installed, for a caller that does its own reranking.
    Unranked,
    /// With the best of both reranked.
    Full,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Found {
    /// Best first.
    pub matches: Vec<Match>,
    /// Without those that would only distract. If nothing matches, the documents' openings.
    pub worth_reading: Vec<Match>,
    /// Whether even the best is unlikely to hold the answer.
    pub is_weak: bool,
    /// The names of the documents that could be searched only in part by meaning.
    pub unindexed: Vec<String>,
}

/// A passage that a search found.
#[derive(Debug, Clone, PartialEq)]
pub struct Match {
    pub span: Span,
    /// The bytes of the page that head the table that it starts in the middle of, or else empty.
    pub header: Range<usize>,
}

/// `None` if its document is no longer one of the corpus.
pub fn excerpt_at(corpus: &dyn Corpus, span: &Span) -> Result<Option<Excerpt>> {
    let Some(source) = corpus.sources().iter().find(|source| source.id == span.document) else {
        return Ok(None);
    };
    let page = corpus.page(&source.id, span.page, span.reading)?;
    Ok(Excerpt::whole(&source.id, &source.name, page).at(span.bytes.clone()))
}

pub(crate) fn excerpts_at<'a>(
    corpus: &dyn Corpus,
    spans: impl IntoIterator<Item = &'a Span>,
) -> Result<Vec<Excerpt>> {
    spans.into_iter().filter_map(|span| excerpt_at(corpus, span).transpose()).collect()
}

impl Source {
    /// Each page that has text, in order.
    pub fn excerpts(&self, corpus: &dyn Corpus) -> Result<Vec<Excerpt>> {
        let mut excerpts = Vec::new();
        for number in 1..=self.pages {
            let page = corpus.page(&self.id, number, self.reading)?;
            if !page.text.is_empty() {
                excerpts.push(Excerpt::whole(&self.id, &self.name, page));
            }
        }
        Ok(excerpts)
    }
}

/// The names of the documents that show something that could not be read, if any do.
pub(crate) fn partly_read(corpus: &dyn Corpus) -> Option<String> {
    let lacks = |source: &&Source| !(source.unreadable.is_empty() && source.partial.is_empty());
    let names = Vec::from_iter(corpus.sources().iter().filter(lacks).map(|it| it.name.clone()));
    (!names.is_empty()).then(|| some_of(&names))
}

/// All pages of all documents, or `None` if they plainly take more than so many tokens.
pub(crate) fn all_within(corpus: &dyn Corpus, tokens: usize) -> Result<Option<Vec<Excerpt>>> {
    let sources = corpus.sources();
    if !may_fit(sources.iter().map(|source| source.text_bytes).sum(), tokens) {
        return Ok(None);
    }
    let pages = sources.iter().map(|source| source.excerpts(corpus));
    Ok(Some(pages.collect::<Result<Vec<_>>>()?.concat()))
}

pub(crate) fn may_fit(bytes: usize, tokens: usize) -> bool {
    bytes <= tokens * MOST_BYTES_PER_TOKEN
}
