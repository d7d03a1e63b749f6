//! One search, from the question to its passages.

use std::{
    collections::{HashMap, HashSet},
    path::Path,
    time::Instant,
};

use carrel_answer::Depth;
use carrel_engine::Texts;
use carrel_error::{ErrorCode, Result};
use carrel_job::Job;
use carrel_models::SearchModels;
use carrel_runtime::{Encoders, Runtime};
use carrel_text::{self as text, Words};
use carrel_vault::{DocumentRow, PassageRow, Scope, Vault};
use serde::Serialize;

use crate::{
    context::in_context,
    named,
    question::Question,
    ranking::{by_score, fuse},
    subject::without_subject,
};

/// How many passages are taken from keywords and from vectors, and how many of them are reranked.
const MATCHED: usize = 100;
const RERANKED: usize = 24;
/// Some vector is always nearest. Where no word of a query is found, a passage must score above this.
const UNRELATED: f32 = -10.0;
/// How many passages of a named page or part, or with a quoted phrase, go before all others.
const PINNED: usize = 4;

#[derive(Debug, Clone)]
pub struct Finder {
    pub(crate) runtime: Runtime,
}

/// The steps of a search.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct SearchTimes {
    /// Starting the worker and loading the embedder, or waiting for them.
    pub loading_ms: u64,
    pub embedding_ms: u64,
    pub matching_ms: u64,
    /// With loading the reranker, the first time.
    pub reranking_ms: u64,
}

#[derive(Debug, Default)]
pub struct Ranked {
    /// Best first.
    pub passages: Vec<PassageRow>,
    /// How many of the first ones are from a place that the question names.
    pub pinned: usize,
    /// The reranker's, by id, if it ran. Above zero, a passage probably answers the question.
    pub scores: HashMap<i64, f32>,
    pub times: SearchTimes,
}

impl Finder {
    pub fn new(runtime: Runtime) -> Self {
        Self { runtime }
    }

    /// Passages go by the names that `documents` have. If the search models fail, says so and goes
    /// by keywords.
    pub async fn find(
        &self,
        vault: &Vault,
        question: &Question,
        documents: Option<&[DocumentRow]>,
        limit: usize,
        depth: Depth,
        job: &Job,
    ) -> Result<Ranked> {
        let text = without_subject(vault, documents.unwrap_or_default(), &question.text)?;
        let terms = [text::search_terms(&text), text::joined_words(&text)].concat();
        let ids = documents.map(|all| Vec::from_iter(all.iter().map(|it| it.id.clone())));
        let names = documents.into_iter().flatten().map(|it| (&*it.id, &*it.name)).collect();
        let documents = ids.as_deref();
        let search = Search {
            encoders: &self.runtime.encoders,
            vault,
            question,
            text,
            terms,
            documents,
            names,
            limit,
            depth,
        };
        let models = self.runtime.encoders.models();
        if let Some(models) =
            models.filter(|_| depth != Depth::Keywords && question.is_in_latin_letters())
        {
            match job.unless_stopped(search.run(Some(&models))).await.flatten() {
                Err(error) if error.code != ErrorCode::Stopped => {
                    job.notice(format!("{error} Only keywords were searched for."));
                }
                found => return found,
            }
        }
        search.run(None).await
    }
}

struct Search<'a> {
    encoders: &'a Encoders,
    vault: &'a Vault,
    question: &'a Question,
    /// What is looked for, of the question.
    text: String,
    terms: Vec<String>,
    documents: Option<&'a [String]>,
    /// By id.
    names: HashMap<&'a str, &'a str>,
    limit: usize,
    depth: Depth,
}

/// The ids that keywords and vectors find, each best first.
struct Matches {
    by_words: Vec<i64>,
    by_meaning: Vec<i64>,
}

impl Matches {
    fn fused(&self) -> Vec<i64> {
        fuse([&self.by_words, &self.by_meaning])
    }
}

impl Search<'_> {
    /// A document that is read again meanwhile has other passages, so it is searched once more.
    async fn run(&self, models: Option<&SearchModels>) -> Result<Ranked> {
        let (_, readings) = self.vault.passages_version()?;
        let ranked = self.run_once(models).await?;
        if self.vault.passages_version()?.1 == readings {
            return Ok(ranked);
        }
        self.run_once(models).await
    }

    async fn run_once(&self, models: Option<&SearchModels>) -> Result<Ranked> {
        let (mut times, mut clock) = (SearchTimes::default(), Instant::now());
        let mut lap = || std::mem::replace(&mut clock, Instant::now()).elapsed().as_millis() as u64;

        let mut vector = None;
        if let Some(SearchModels { embedder_id, embedder, prefixes: [prefix, _], .. }) = models {
            self.encoders.encode(embedder, Vec::new()).await?;
            times.loading_ms = lap();
            let query = vec![Texts::One(format!("{prefix}{}", self.text))];
            let embedded = self.encoders.encode(embedder, query).await?.concat();
            vector = Some((*embedder_id, embedded));
        }
        let vector = vector.as_ref().map(|(model, vector)| (*model, &vector[..]));
        times.embedding_ms = lap();

        let scope = self.documents.map_or(Scope::Vault, Scope::Documents);
        let matches = self.matches(scope, vector)?;
        let (mut ids, mut ranked) = (self.pinned(scope, vector)?, matches.fused());
        times.matching_ms = lap();

        let mut scores = Vec::new();
        if let Some(models) = models.filter(|_| self.depth == Depth::Full) {
            scores = self.rerank(&models.reranker, &ranked).await?;
            ranked = fuse([&by_score(scores.clone()), &ranked]);
            if matches.by_words.is_empty() {
                ranked.retain(|id| scores.iter().any(|it| it.0 == *id && it.1 > UNRELATED));
            }
        }
        times.reranking_ms = lap();

        let mut seen = HashSet::new();
        ids.retain(|&id| seen.insert(id));
        let mut pinned = ids.len();
        ids.extend(ranked.into_iter().filter(|id| !seen.contains(id)));
        let mut passages = self.live_first(&ids, &mut pinned)?;
        for passage in &mut passages {
            if let Some(&name) = self.names.get(&*passage.document) {
                passage.name = name.into();
            }
        }
        Ok(Ranked { passages, pinned, scores: HashMap::from_iter(scores), times })
    }

    /// As many as are wanted. Those that are all struck or hidden go last, so that a hidden sheet
    /// crowds nothing out, and no longer count as `pinned`.
    fn live_first(&self, ids: &[i64], pinned: &mut usize) -> Result<Vec<PassageRow>> {
        let (mut live, mut unsaid) = (Vec::new(), Vec::new());
        for step in ids.chunks(self.limit.max(1)) {
            for passage in self.vault.passages(step)? {
                if passage.is_live() {
                    live.push(passage);
                } else {
                    *pinned -= usize::from(live.len() < *pinned);
                    unsaid.push(passage);
                }
            }
            if live.len() >= self.limit {
                break;
            }
        }
        Ok(live.into_iter().chain(unsaid).take(self.limit).collect())
    }

    fn matches(&self, scope: Scope, vector: Option<(&str, &[f32])>) -> Result<Matches> {
        let (vault, limit) = (self.vault, MATCHED.max(self.limit));
        let by_words = vault.match_words(Words::Any(&self.terms), scope, limit)?;
        let by_meaning = vector.map(|(model, it)| vault.match_vector(model, it, scope, MATCHED));
        let by_meaning = by_meaning.transpose()?.unwrap_or_default();
        Ok(Matches { by_words: by_score(by_words), by_meaning: by_score(by_meaning) })
    }

    /// The best of each place that the question names, and of the passages that hold its phrases.
    fn pinned(&self, scope: Scope, vector: Option<(&str, &[f32])>) -> Result<Vec<i64>> {
        let mut places =
            named::places(self.vault, self.documents.unwrap_or_default(), self.question)?;
        let phrases = Words::All(&self.question.phrases);
        places.push(by_score(self.vault.match_words(phrases, scope, MATCHED)?));

        let mut pinned = Vec::new();
        for place in places.iter().filter(|place| !place.is_empty()) {
            let mut best = self.matches(Scope::Passages(place), vector)?.fused();
            best.extend(
                place.iter().filter(|id| !best.contains(id)).take(PINNED).collect::<Vec<_>>(),
            );
            pinned.extend(best.into_iter().take(PINNED));
        }
        Ok(pinned)
    }

    async fn rerank(&self, reranker: &Path, ranked: &[i64]) -> Result<Vec<(i64, f32)>> {
        let mut ids = ranked[..RERANKED.min(ranked.len())].to_vec();
        // A first page says what a document is, and seldom in the words of a question.
        if let Some([document]) = self.documents {
            let opening = self.vault.opening_passages(document, 1)?.pop();
            ids.extend(opening.filter(|id| !ids.contains(id)));
        }
        let passages = self.vault.passages(&ids)?;
        let pair = |passage| Texts::Pair(self.text.clone(), in_context(passage));
        let scores = self.encoders.encode(reranker, passages.iter().map(pair).collect()).await?;
        Ok(passages.iter().map(|passage| passage.id).zip(scores.concat()).collect())
    }
}
