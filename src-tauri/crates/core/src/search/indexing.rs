//! Getting the search models, and giving each passage its vector.

use std::{sync::Arc, time::Duration};

use carrel_engine::Texts;
use carrel_models::{Hub, ModelError, SearchModels, Store};
use carrel_vault::{Scope, Vault};

use super::in_context;
use crate::{
    Carrel, ErrorCode, Job, Restraint, Result, carrel::blocking, job::Pace, runner::wait_out,
};

/// About a second of work on two cores, which is how long a question may wait for it.
const BATCH: usize = 16;
/// How soon passages that another process has added are noticed.
const POLL: Duration = Duration::from_secs(2);

impl Carrel {
    /// Downloads the search models if they are absent.
    pub async fn install_search_models(&self, job: &Job) -> Result<()> {
        Ok(self.download_search_models(self.hub(), job).await?)
    }

    /// The same for a command that can do without them: it says what it does, and hardly retries.
    pub async fn try_for_search_models(&self, job: &Job) -> Result<()> {
        if self.store.search_models().is_some() {
            return Ok(());
        }
        let megabytes = Store::search_models_bytes() / 1_000_000;
        job.notice(format!("The search models ({megabytes} MB) are downloaded first."));
        match self.download_search_models(self.hub().impatient(), job).await {
            Err(stopped @ ModelError::Stopped) => return Err(stopped.into()),
            Err(error) => job.notice(format!(
                "The search models can't be had, so search uses keywords alone: {error}."
            )),
            Ok(()) => {}
        }
        Ok(())
    }

    async fn download_search_models(
        &self,
        hub: Hub,
        job: &Job,
    ) -> std::result::Result<(), ModelError> {
        if self.store.search_models().is_some() {
            return Ok(());
        }
        self.with_progress(job, move |store, on| store.install_search_models(&hub, on)).await
    }

    /// Embeds what is not yet embedded of `documents`, or of the whole vault. If the search
    /// models fail, says so and goes on.
    pub async fn index(&self, documents: Option<&[String]>, job: &Job) -> Result<()> {
        let Some(models) = self.finder.models() else { return Ok(()) };
        let vault = self.vault()?;
        let ids = vault
            .unembedded(models.embedder_id, documents.map_or(Scope::Vault, Scope::Documents))?;
        let mut pace = Pace::default();
        for (at, batch) in ids.chunks(BATCH).enumerate() {
            job.unless_stopped(wait_out(&self.governor, job)).await?;
            let done = at * BATCH;
            let label = format!("Indexing passage {} of {}", done + 1, ids.len());
            job.send(pace.progress(label, done as f64 / ids.len() as f64));
            match job.unless_stopped(self.embed(&vault, &models, batch)).await.flatten() {
                Err(error) if error.code != ErrorCode::Stopped => {
                    job.notice(error.message);
                    break;
                }
                embedded => embedded?,
            }
        }
        Ok(())
    }

    /// Embeds new passages whenever the vault is open and the chat model isn't working, and never ends.
    pub async fn keep_indexing(&self) {
        loop {
            let (vault, locking) = self.once_open().await;
            if let Some(Err(error)) = locking.run_until_cancelled(self.follow(&vault)).await {
                tracing::warn!("indexing is held up: {error}");
                locking.run_until_cancelled(tokio::time::sleep(30 * POLL)).await;
            }
        }
    }

    async fn follow(&self, vault: &Arc<Vault>) -> Result<()> {
        let mut indexed = None;
        loop {
            let newest = vault.newest_passage()?;
            if let Some(models) = self.finder.models().filter(|_| indexed != newest) {
                for batch in vault.unembedded(models.embedder_id, Scope::Vault)?.chunks(BATCH) {
                    self.governor.until(Restraint::allows_background).await;
                    let _turn = self.slot.wait_for_turn().await;
                    self.embed(vault, &models, batch).await?;
                }
                indexed = newest;
            }
            tokio::time::sleep(POLL).await;
        }
    }

    async fn embed(&self, vault: &Arc<Vault>, models: &SearchModels, ids: &[i64]) -> Result<()> {
        let SearchModels { embedder_id: model, ref embedder, prefixes: [_, prefix], .. } = *models;
        let passages = vault.passages(ids)?;
        let texts = passages.iter().map(|it| (it.id, format!("{prefix}{}", in_context(it))));
        let texts = vault.share_vectors(model, texts.collect())?;
        if texts.is_empty() {
            return Ok(());
        }
        let inputs = texts.iter().map(|(_, text)| Texts::One(text.clone())).collect();
        let (vectors, vault) = (self.finder.encode(embedder, inputs).await?, Arc::clone(vault));
        Ok(blocking(move || vault.set_vectors(model, &texts, &vectors)).await?)
    }
}
