//! The entailment model in the search worker, as an answer's judge.

use std::{
    collections::HashMap,
    sync::atomic::{AtomicBool, Ordering},
};

use async_trait::async_trait;
use carrel_answer::{Judge, Judgement};
use carrel_encoders::Texts;
use carrel_error::ErrorCode;
use carrel_job::Job;
use carrel_models::{Class, JudgeModel};
use carrel_runtime::Encoders;
use tokio::sync::Mutex;

use crate::{finder::Finder, ranking::by_score};

/// It serves one job.
#[derive(Debug)]
pub struct Entailment {
    encoders: Encoders,
    job: Job,
    /// A model that failed is not loaded again for each sentence.
    has_failed: AtomicBool,
    /// Of each sentence that a claim has been compared with.
    vectors: Mutex<HashMap<String, Vec<f32>>>,
}

impl Entailment {
    pub fn new(finder: &Finder, job: &Job) -> Self {
        Self {
            encoders: finder.runtime.encoders.clone(),
            job: job.clone(),
            has_failed: false.into(),
            vectors: Mutex::default(),
        }
    }

    async fn run(&self, inputs: Vec<Texts>) -> Option<(JudgeModel, Vec<f32>)> {
        let model = self.encoders.judge().filter(|_| !self.has_failed.load(Ordering::Relaxed))?;
        let encoded = self.encoders.encode(&model.folder, inputs);
        match self.job.unless_stopped(encoded).await.flatten() {
            Ok(logits) => Some((model, logits.concat())),
            Err(error) => {
                if error.code != ErrorCode::Stopped
                    && !self.has_failed.swap(true, Ordering::Relaxed)
                {
                    self.job.notice(error.to_string());
                }
                None
            }
        }
    }
}

#[async_trait]
impl Judge for Entailment {
    async fn judge(&self, source: &str, claim: &str) -> Option<Judgement> {
        let (model, logits) = self.run(vec![Texts::Pair(source.into(), claim.into())]).await?;
        let sum: f32 = logits.iter().map(|logit| logit.exp()).sum();
        let holds =
            |Class { class, least }| logits.get(class).is_some_and(|it| it.exp() / sum >= least);
        Some(if holds(model.follows) {
            Judgement::Follows
        } else if model.contradicts.is_some_and(holds) {
            Judgement::Contradicts
        } else {
            Judgement::Open
        })
    }

    async fn alike(&self, claim: &str, sentences: Vec<String>) -> Option<Vec<usize>> {
        let embedder = Some(self.encoders.models()?.embedder).filter(|it| it.is_multilingual)?;
        let mut vectors = self.vectors.lock().await;
        let all = sentences.iter().map(String::as_str).chain([claim]);
        let new = Vec::from_iter(all.filter(|it| !vectors.contains_key(*it)).map(String::from));
        let inputs = new.iter().map(|it| Texts::One([embedder.prefixes[1], it].concat())).collect();
        let encoded = self.job.unless_stopped(self.encoders.encode(&embedder.folder, inputs));
        vectors.extend(new.into_iter().zip(encoded.await.flatten().ok()?));

        let cosine =
            |it: &String| vectors[it].iter().zip(&vectors[claim]).map(|(a, b)| a * b).sum();
        let cosines = sentences.iter().map(cosine).enumerate();
        Some(by_score(cosines.filter(|it: &(usize, f32)| it.1 >= embedder.alike).collect()))
    }

    async fn get_ready(&self) {
        self.run(Vec::new()).await;
    }
}
