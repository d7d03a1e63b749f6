//! One search, from the question to its passages.

use std::{
    collections::{HashMap, HashSet},
    ops::ControlFlow,
    path::{Path, PathBuf},
    sync::atomic::{AtomicBool, Ordering},
    time::{Duration, Instant},
};

use carrel_engine::{Encoder, Texts};
use carrel_models::{SearchModels, Store};
use carrel_vault::{PassageRow, Scope, Vault, Words};
use serde::Deserialize;
use tokio::sync::Mutex;

use super::{
    Question, in_context, named,
    ranking::{by_score, fuse},
    subject::without_subject,
};
use crate::{Error, ErrorCode, Job, Result, SearchTimes, carrel::blocking, text};

/// How many passages are taken from keywords and from vectors, and how many of them are reranked.
const MATCHED: usize = 100;
const RERANKED: usize = 24;
/// Some vector is always nearest. Where no word of a query is found, a passage must score above this.
const UNRELATED: f32 = -10.0;
/// How many passages of a named page or part, or with a quoted phrase, go before all others.
const PINNED: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Depth {
    /// At once, with no model.
    Keywords,
    /// With the search models too, if they are installed.
    Full,
}

#[derive(Debug)]
pub(crate) struct Finder {
    store: Store,
    workers: PathBuf,
    /// The worker between its requests, and when it was last used.
    idle: Mutex<Option<(Encoder, Instant)>>,
    /// Whether the search models fit beside the chat model.
    allowed: AtomicBool,
}

#[derive(Debug, Default)]
pub(crate) struct Found {
    /// Best first.
    pub passages: Vec<PassageRow>,
    /// How many of the first ones are from a place that the question names.
    pub pinned: usize,
    /// The reranker's, by id, if it ran. Above zero, a passage probably answers the question.
    pub scores: HashMap<i64, f32>,
    pub times: SearchTimes,
}

impl Finder {
    pub fn new(store: Store, workers: PathBuf) -> Self {
        Self { store, workers, idle: Mutex::default(), allowed: true.into() }
    }

    /// `None` unless they are installed, and fit.
    pub fn models(&self) -> Option<SearchModels> {
        self.store.search_models().filter(|_| self.allowed.load(Ordering::Relaxed))
    }

    pub async fn allow_models(&self, allowed: bool) {
        self.allowed.store(allowed, Ordering::Relaxed);
        if !allowed {
            self.unload().await;
        }
    }

    /// If the search models fail, says so and goes by keywords.
    pub async fn find(
        &self,
        vault: &Vault,
        question: &Question,
        documents: Option<&[String]>,
        limit: usize,
        depth: Depth,
        job: &Job,
    ) -> Result<Found> {
        let text = without_subject(vault, documents.unwrap_or_default(), &question.text)?;
        let terms = text::search_terms(&text);
        let search = Search { finder: self, vault, question, text, terms, documents, limit };
        let models = self.models();
        if let Some(models) =
            models.filter(|_| depth == Depth::Full && question.is_in_latin_letters())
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

    pub(super) async fn encode(&self, model: &Path, inputs: Vec<Texts>) -> Result<Vec<Vec<f32>>> {
        let failed = |cause| Error::failed(format!("The search models can't be used: {cause}"));
        let mut idle = self.idle.lock().await;
        // Taken out, so that the worker ends if it fails or this future is dropped.
        let mut encoder = match idle.take() {
            Some((encoder, _)) => encoder,
            None => {
                let store = self.store.clone();
                blocking(move || {
                    store.verify_changed_search_models(&mut |_| ControlFlow::Continue(()))
                })
                .await?;
                let models = self.store.search_models().map(|it| vec![it.embedder, it.reranker]);
                Encoder::start(
                    &self.workers,
                    models.unwrap_or_default(),
                    carrel_sensors::compute_threads(),
                )
                .map_err(failed)?
            }
        };
        let outputs = encoder.encode(model, inputs).await.map_err(failed)?;
        *idle = Some((encoder, Instant::now()));
        Ok(outputs)
    }

    /// Ends the worker if it has been unused for `idle`. True if it did.
    pub fn unload_if_idle(&self, idle: Duration) -> bool {
        let unload = |mut worker: tokio::sync::MutexGuard<'_, Option<(Encoder, Instant)>>| {
            worker.take_if(|(_, used)| used.elapsed() >= idle).is_some()
        };
        self.idle.try_lock().is_ok_and(unload)
    }

    pub async fn unload(&self) {
        *self.idle.lock().await = None;
    }
}

struct Search<'a> {
    finder: &'a Finder,
    vault: &'a Vault,
    question: &'a Question,
    /// What is looked for, of the question.
    text: String,
    terms: Vec<String>,
    documents: Option<&'a [String]>,
    limit: usize,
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
    async fn run(&self, models: Option<&SearchModels>) -> Result<Found> {
        let (mut times, mut clock) = (SearchTimes::default(), Instant::now());
        let mut lap = || std::mem::replace(&mut clock, Instant::now()).elapsed().as_millis() as u64;

        let mut vector = None;
        if let Some(SearchModels { embedder_id, embedder, prefixes: [prefix, _], .. }) = models {
            self.finder.encode(embedder, Vec::new()).await?;
            times.loading_ms = lap();
            let query = vec![Texts::One(format!("{prefix}{}", self.text))];
            let embedded = self.finder.encode(embedder, query).await?.concat();
            vector = Some((*embedder_id, embedded));
        }
        let vector = vector.as_ref().map(|(model, vector)| (*model, &vector[..]));
        times.embedding_ms = lap();

        let scope = self.documents.map_or(Scope::Vault, Scope::Documents);
        let matches = self.matches(scope, vector)?;
        let (mut ids, mut ranked) = (self.pinned(scope, vector)?, matches.fused());
        times.matching_ms = lap();

        let mut scores = Vec::new();
        if let Some(models) = models {
            scores = self.rerank(&models.reranker, &ranked).await?;
            ranked = fuse([&by_score(scores.clone()), &ranked]);
            if matches.by_words.is_empty() {
                ranked.retain(|id| scores.iter().any(|it| it.0 == *id && it.1 > UNRELATED));
            }
        }
        times.reranking_ms = lap();

        let mut seen = HashSet::new();
        ids.retain(|&id| seen.insert(id));
        let pinned = ids.len();
        ids.extend(ranked.into_iter().filter(|id| !seen.contains(id)));
        ids.truncate(self.limit);
        Ok(Found {
            passages: self.vault.passages(&ids)?,
            pinned,
            scores: HashMap::from_iter(scores),
            times,
        })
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
        let scores = self.finder.encode(reranker, passages.iter().map(pair).collect()).await?;
        Ok(passages.iter().map(|passage| passage.id).zip(scores.concat()).collect())
    }
}
