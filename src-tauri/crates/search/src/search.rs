//! One search, from the question to its passages.

use std::{
    collections::{HashMap, HashSet},
    path::Path,
    time::Instant,
};

use carrel_answer::Depth;
use carrel_encoders::Texts;
use carrel_error::Result;
use carrel_models::{Embedder, SearchModels};
use carrel_runtime::Encoders;
use carrel_text::{self as text, Language, Words};
use carrel_vault::{PassageRow, Scope, Vault};

use crate::{
    context::in_context,
    finder::{Ranked, SearchTimes},
    glossary, named,
    question::Question,
    ranking::{Scored, blend, by_score, heading_sign, only_names, repeats_heading_of},
};

/// How many passages are taken from keywords and from vectors.
const MATCHED: usize = 100;
/// How many of the best are reranked, and how many more from under a heading that the question names.
const RERANKED: usize = 24;
const UNDER_HEADINGS: usize = 6;
/// How many passages of a named page or part, or with a quoted phrase, go before all others.
const PINNED: usize = 4;
/// In another language, a question shares only names and figures with its answer, and words by chance.
const WORDS_ACROSS: f32 = 0.3;

/// These are in the reranker's scores: what is added for the match by keywords and vectors, and for
/// a heading.
const FOR_MATCH: f32 = 2.0;
const FOR_HEADING: f32 = 2.0;
/// Some vector is always nearest. Where no word of a query is found, a passage must score above this.
const UNRELATED: f32 = -10.0;
/// A document's first passage says what it is, and seldom in a question's words. It counts as this
/// at least.
const OPENING: f32 = -7.0;
const WEAK: f32 = -3.0;

pub(crate) struct Search<'a> {
    pub encoders: &'a Encoders,
    pub vault: &'a Vault,
    pub question: &'a Question,
    /// What is looked for, of the question.
    pub text: String,
    pub language: Language,
    /// Whether none of the documents is in that language.
    pub is_across: bool,
    pub terms: Vec<String>,
    pub documents: Option<&'a [String]>,
    /// By id.
    pub names: HashMap<&'a str, &'a str>,
    pub limit: usize,
    pub depth: Depth,
}

/// The question's vector from each embedder that has made some of the vault's.
type Vectors<'a> = [(&'a Embedder, Vec<f32>)];

struct Matches {
    blended: Scored,
    has_words: bool,
    /// Those whose vectors have to do with the question.
    related: HashSet<i64>,
}

impl Search<'_> {
    /// A document that is read again meanwhile has other passages, so it is searched once more.
    pub async fn run(&self, models: Option<&SearchModels>) -> Result<Ranked> {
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

        let mut vectors = Vec::new();
        for embedder in models.iter().flat_map(|it| it.embedders()) {
            if (embedder.is_multilingual || self.language.is_english())
                && self.vault.has_vectors(embedder.id)?
            {
                self.encoders.encode(&embedder.folder, Vec::new()).await?;
                times.loading_ms += lap();
                let query = vec![Texts::One([embedder.prefixes[0], &self.text].concat())];
                vectors.push((
                    embedder,
                    self.encoders.encode(&embedder.folder, query).await?.concat(),
                ));
                times.embedding_ms += lap();
            }
        }

        let scope = self.documents.map_or(Scope::Vault, Scope::Documents);
        let Matches { blended, has_words, related } = self.matches(scope, &vectors)?;
        let mut ids = self.pinned(scope, &vectors)?;
        times.matching_ms = lap();

        let may_rerank = self.depth == Depth::Full && self.language.is_english() && !self.is_across;
        let (mut ranked, scores) = match models.filter(|_| may_rerank) {
            Some(models) => self.rerank(&models.reranker, &blended).await?,
            None => (by_score(blended), HashMap::new()),
        };
        times.reranking_ms = lap();
        // Of an English passage that was too far down to be reranked, a cosine says little.
        let scores_above = |id: &i64, least| match scores.get(id) {
            Some(&score) => score > least,
            None => related.contains(id) && scores.len() < RERANKED,
        };
        if !has_words && self.depth == Depth::Full {
            ranked.retain(|id| scores_above(id, UNRELATED));
        }
        let is_weak =
            !vectors.is_empty() && !ranked.iter().take(PINNED).any(|id| scores_above(id, WEAK));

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
        Ok(Ranked { passages, pinned, scores, is_weak: is_weak && pinned == 0, times })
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

    fn matches(&self, scope: Scope, vectors: &Vectors) -> Result<Matches> {
        let (vault, limit) = (self.vault, MATCHED.max(self.limit));
        let by_words = vault.match_words(Words::Any(&self.terms), scope, limit)?;
        let (mut by_meaning, mut related) = (Vec::new(), HashSet::new());
        for (embedder, vector) in vectors {
            let nearest = vault.match_vector(embedder.id, vector, scope, MATCHED)?;
            related.extend(nearest.iter().filter(|it| it.1 >= embedder.related).map(|it| it.0));
            by_meaning.push(nearest);
        }
        let blended =
            blend(&by_words, if self.is_across { WORDS_ACROSS } else { 1.0 }, &by_meaning);
        Ok(Matches { blended, has_words: !by_words.is_empty(), related })
    }

    /// The best of each place that the question names, and of the passages that hold its phrases.
    fn pinned(&self, scope: Scope, vectors: &Vectors) -> Result<Vec<i64>> {
        let mut places =
            named::places(self.vault, self.documents.unwrap_or_default(), self.question)?;
        let phrases = Words::All(&self.question.phrases);
        places.push(by_score(self.vault.match_words(phrases, scope, MATCHED)?));

        let mut pinned = Vec::new();
        for place in places.iter().filter(|place| !place.is_empty()) {
            let mut best = by_score(self.matches(Scope::Passages(place), vectors)?.blended);
            best.extend(
                place.iter().filter(|id| !best.contains(id)).take(PINNED).collect::<Vec<_>>(),
            );
            pinned.extend(best.into_iter().take(PINNED));
        }
        Ok(pinned)
    }

    /// Gives the new order, and the reranker's scores. It knows only English, so a passage in another
    /// language keeps its place.
    async fn rerank(
        &self,
        reranker: &Path,
        blended: &Scored,
    ) -> Result<(Vec<i64>, HashMap<i64, f32>)> {
        let mut rest = Vec::from_iter(blended.iter().map(|it| it.0));
        let asked = &self.question.asked;
        let others = glossary::other_terms(asked, |_| false).join(" ");
        let (headings, stems) =
            (self.vault.headings(&rest)?, text::stems(&format!("{asked} {others}")));
        let sign = |id: &i64| headings.get(id).map_or(0.0, |it| heading_sign(it, &stems));
        let mut best = Vec::from_iter(rest.drain(..RERANKED.min(rest.len())));
        best.extend(rest.iter().filter(|id| sign(id) > 0.0).take(UNDER_HEADINGS));
        let opening = match self.documents {
            Some([document]) => self.vault.opening_passages(document, 1)?.pop(),
            _ => None,
        };
        best.extend(opening.filter(|id| !best.contains(id)));
        rest.retain(|id| !best.contains(id));

        let mut passages = self.vault.passages(&best)?;
        passages.retain(|it| it.page.language.is_english());
        let pair = |passage| Texts::Pair(self.text.clone(), in_context(passage));
        let scores = self.encoders.encode(reranker, passages.iter().map(pair).collect()).await?;
        let scores = Vec::from_iter(passages.iter().map(|passage| passage.id).zip(scores.concat()));

        let total = |&(id, score): &(i64, f32)| {
            let matched =
                blended.iter().find(|it| it.0 == id).or(blended.last()).map_or(0.0, |it| it.1);
            let own = passages.iter().find(|it| it.id == id).filter(|_| opening != Some(id));
            let sign = match own {
                Some(own) if only_names(own) => -2.0,
                Some(own) if passages.iter().any(|it| repeats_heading_of(own, it)) => {
                    sign(&id).min(0.0)
                }
                _ => sign(&id),
            };
            let total = score + FOR_MATCH * matched + FOR_HEADING * sign;
            (id, if opening == Some(id) { total.max(OPENING) } else { total })
        };
        let reranked = by_score(scores.iter().map(total).collect());
        let scores = HashMap::from_iter(scores);
        best.iter_mut()
            .filter(|id| scores.contains_key(id))
            .zip(reranked)
            .for_each(|(place, id)| *place = id);
        Ok(([best, rest].concat(), scores))
    }
}
