//! Giving each passage its vector.

use std::{slice, sync::Arc, time::Duration};

use carrel_encoders::Texts;
use carrel_error::{ErrorCode, Result};
use carrel_job::{Job, Pace, blocking};
use carrel_models::{Embedder, SearchModels};
use carrel_vault::{DocumentRow, Scope, Vault};

use crate::{context::in_context, finder::Finder};

/// About a second of work on two cores, which is how long a question may wait for it.
const BATCH: usize = 16;
/// So many passages are embedded for a question that would otherwise be searched without them.
const QUICK: usize = 12 * BATCH;
/// So many vectors of a former embedder are replaced on the way, for those who never open the window.
const RENEWED: usize = 2 * BATCH;
/// How soon passages that another process has added are noticed.
const POLL: Duration = Duration::from_secs(2);

impl Finder {
    /// Embeds what is not yet embedded. If the search models fail, says so and goes on.
    pub async fn index(&self, vault: &Arc<Vault>, scope: Scope<'_>, job: &Job) -> Result<()> {
        let Some(models) = self.runtime.encoders.models() else { return Ok(()) };
        let (mut ids, mut pace) = (lacking(vault, &models, scope)?, Pace::default());
        if !models.former.is_empty() {
            let mut stale = vault.unembedded(&[models.embedder.id], scope)?;
            stale.retain(|id| ids.binary_search_by(|it| id.cmp(it)).is_err());
            ids.extend(stale.into_iter().take(RENEWED));
        }
        for (at, batch) in ids.chunks(BATCH).enumerate() {
            job.unless_stopped(self.runtime.governor.wait_out(job)).await?;
            let done = at * BATCH;
            let label = format!("Indexing passage {} of {}", done + 1, ids.len());
            job.send(pace.progress(label, done as f64 / ids.len() as f64));
            match job.unless_stopped(self.embed(vault, &models.embedder, batch)).await.flatten() {
                Err(error) if error.code != ErrorCode::Stopped => {
                    job.notice(error.message);
                    break;
                }
                embedded => embedded?,
            }
        }
        Ok(())
    }

    /// Finishes as many of `documents` as is quick, and gives the names of the others.
    pub(crate) async fn index_if_quick(
        &self,
        vault: &Arc<Vault>,
        documents: &[DocumentRow],
        job: &Job,
    ) -> Result<Vec<String>> {
        let Some(models) = self.runtime.encoders.models() else { return Ok(Vec::new()) };
        let lacking = |document: &DocumentRow| {
            let scope = Scope::Documents(slice::from_ref(&document.id));
            self::lacking(vault, &models, scope).map(|ids| ids.len())
        };
        let counts = documents.iter().map(|document| Ok((lacking(document)?, document)));
        let mut counts = counts.collect::<Result<Vec<_>>>()?;
        counts.retain(|&(count, _)| count > 0);
        counts.sort_by_key(|&(count, _)| count);

        let (mut total, mut unfinished) = (0, Vec::new());
        for (count, document) in counts {
            total += count;
            if total <= QUICK {
                self.index(vault, Scope::Documents(slice::from_ref(&document.id)), job).await?;
            }
            if total > QUICK || lacking(document)? > 0 {
                unfinished.push(document.name.clone());
            }
        }
        Ok(unfinished)
    }

    /// Embeds new passages whenever the chat model isn't working. It ends only with an error.
    pub async fn keep_indexing(&self, vault: &Arc<Vault>) -> Result<()> {
        let mut indexed = None;
        loop {
            let embedder = self.runtime.encoders.models().map(|it| it.embedder.id);
            let version = Some((vault.passages_version()?, embedder));
            if indexed != version {
                self.index_when_free(vault, Scope::Vault).await?;
                indexed = version;
            }
            tokio::time::sleep(POLL).await;
        }
    }

    /// Embeds what is not yet embedded, and then what a former embedder has, whenever the chat model
    /// isn't working.
    pub async fn index_when_free(&self, vault: &Arc<Vault>, scope: Scope<'_>) -> Result<()> {
        let Some(models) = self.runtime.encoders.models() else { return Ok(()) };
        loop {
            let mut ids = lacking(vault, &models, scope)?;
            if ids.is_empty() {
                ids = vault.unembedded(&[models.embedder.id], scope)?;
                // A document that is added meanwhile waits no longer than this takes.
                ids.truncate(QUICK);
            }
            if ids.is_empty() {
                return Ok(());
            }
            for batch in ids.chunks(BATCH) {
                self.runtime.when_free(self.embed(vault, &models.embedder, batch)).await?;
            }
        }
    }

    async fn embed(&self, vault: &Arc<Vault>, embedder: &Embedder, ids: &[i64]) -> Result<()> {
        let Embedder { id: model, ref folder, prefixes: [_, prefix], .. } = *embedder;
        let passages = vault.passages(ids)?;
        let texts = passages.iter().map(|it| (it.id, format!("{prefix}{}", in_context(it))));
        let texts = vault.share_vectors(model, texts.collect())?;
        if texts.is_empty() {
            return Ok(());
        }
        let inputs = texts.iter().map(|(_, text)| Texts::One(text.clone())).collect();
        let vectors = self.runtime.encoders.encode(folder, inputs).await?;
        let vault = Arc::clone(vault);
        Ok(blocking(move || vault.set_vectors(model, &texts, &vectors)).await?)
    }
}

/// The passages that no installed embedder can find, the latest first.
fn lacking(vault: &Vault, models: &SearchModels, scope: Scope) -> Result<Vec<i64>> {
    Ok(vault.unembedded(&Vec::from_iter(models.embedders().map(|it| it.id)), scope)?)
}
