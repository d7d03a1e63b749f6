//! What to look for, and with which models.

use std::collections::HashMap;

use carrel_answer::Depth;
use carrel_error::{ErrorCode, Result};
use carrel_job::Job;
use carrel_runtime::Runtime;
use carrel_text::{self as text, Language, Words};
use carrel_vault::{DocumentRow, PassageRow, Scope, Vault};
use serde::Serialize;

use crate::{glossary, question::Question, search::Search, subject::without_subject};

/// A phrase that so many passages hold is the documents' own.
const IN_USE: usize = 3;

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
    /// The reranker's, by id, of those that it knows the language of. Above zero, a passage probably answers the question.
    pub scores: HashMap<i64, f32>,
    /// Whether the search models find even the best unlikely to hold the answer.
    pub is_weak: bool,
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
        let mut text = without_subject(vault, documents.unwrap_or_default(), &question.text)?;
        let ids = documents.map(|all| Vec::from_iter(all.iter().map(|it| it.id.clone())));
        let names = documents.into_iter().flatten().map(|it| (&*it.id, &*it.name)).collect();
        let documents = ids.as_deref();
        let scope = documents.map_or(Scope::Vault, Scope::Documents);
        let languages = vault.languages(scope)?;
        let likely = if languages.len() == 1 {
            &languages[..]
        } else {
            &[&[Language::ENGLISH], &languages[..]].concat()
        };
        let language = Language::of(&question.text, likely);
        let mut terms = [language.search_terms(&text), text::joined_words(&text)].concat();
        let is_used = |phrase: &str| {
            vault
                .match_words(Words::Any(&[phrase.into()]), scope, IN_USE)
                .is_ok_and(|it| it.len() == IN_USE)
        };
        let others = glossary::other_terms(&text, is_used);
        if !others.is_empty() && language.is_english() && languages.contains(&language) {
            text = format!("{text} ({})", others.join("; "));
            terms.extend(others);
        }
        let search = Search {
            encoders: &self.runtime.encoders,
            vault,
            question,
            text,
            language,
            is_across: !languages.contains(&language),
            terms,
            documents,
            names,
            limit,
            depth,
        };
        let models = self.runtime.encoders.models();
        if let Some(models) = models.filter(|_| depth != Depth::Keywords) {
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
