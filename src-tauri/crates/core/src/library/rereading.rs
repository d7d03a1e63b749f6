//! Reading documents again from their stored originals: with a newer reader, or with the OCR that
//! was missing.

use std::{collections::HashSet, convert::Infallible, slice, sync::Arc, time::Duration};

use carrel_documents::{READER_VERSION, Source};
use carrel_error::{Error, ErrorCode, Result};
use carrel_job::{Job, blocking};
use carrel_vault::{DocumentRow, Outdated, Scope, Vault};

use super::{Library, content};
use crate::api::Document;

/// After so many failures, a document waits for the next reader, or to be added again.
const TRIES: u32 = 3;
/// How soon the window notices that OCR has been installed.
const POLL: Duration = Duration::from_secs(60);

impl Library {
    /// Reads again those of `documents`, or of the whole vault, that are outdated. One that fails
    /// keeps its text, and the job is told.
    pub async fn reread(&self, documents: Option<&[Document]>, job: &Job) -> Result<()> {
        let vault = self.access.vault()?;
        let ids = documents.map(|all| HashSet::<&str>::from_iter(all.iter().map(|it| &*it.id)));
        let is_wanted = |it: &Outdated| {
            it.failures < TRIES && ids.as_ref().is_none_or(|ids| ids.contains(&*it.id))
        };
        for id in self.outdated(&vault, is_wanted).await? {
            job.unless_stopped(self.runtime.governor.wait_out(job)).await?;
            self.try_rereading(&vault, &id, job).await?;
        }
        Ok(())
    }

    /// Does that whenever the vault is open, the meters allow it and the chat model isn't working.
    pub async fn keep_rereading(&self) -> Infallible {
        let work = |vault| async move { self.reread_when_free(&vault).await };
        self.access.while_open("reading again", POLL, work).await
    }

    async fn reread_when_free(&self, vault: &Arc<Vault>) -> Result<()> {
        let mut tried = HashSet::new();
        loop {
            // Whatever made one fail is unlikely to be gone within minutes.
            let is_wanted = |it: &Outdated| {
                it.failures == 0 || (it.failures < TRIES && !tried.contains(&it.id))
            };
            for id in self.outdated(vault, is_wanted).await? {
                self.runtime.when_free(async {}).await;
                self.try_rereading(vault, &id, &Job::silent()).await?;
                // So that only one document at a time lacks some of its vectors.
                let scope = Scope::Documents(slice::from_ref(&id));
                if let Err(error) = self.finder.index_when_free(vault, scope).await {
                    tracing::warn!("a document that was read again is not embedded yet: {error}");
                }
                tried.insert(id);
            }
            tokio::time::sleep(POLL).await;
        }
    }

    /// For a file that is added again: however often it has failed, the user asks for it.
    pub(super) async fn reread_at_once(
        &self,
        vault: &Arc<Vault>,
        id: &str,
        job: &Job,
    ) -> Result<()> {
        for id in self.outdated(vault, |it| it.id == id).await? {
            self.try_rereading(vault, &id, job).await?;
        }
        Ok(())
    }

    async fn outdated(
        &self,
        vault: &Vault,
        is_wanted: impl Fn(&Outdated) -> bool,
    ) -> Result<Vec<String>> {
        let mut outdated = vault.outdated_documents(READER_VERSION)?;
        outdated.retain(is_wanted);
        if outdated.iter().any(|it| it.awaits_ocr) && !self.reader.has_ocr().await {
            outdated.retain(|it| !it.awaits_ocr);
        }
        Ok(outdated.into_iter().map(|it| it.id).collect())
    }

    /// Only a stop is an error.
    async fn try_rereading(&self, vault: &Arc<Vault>, id: &str, job: &Job) -> Result<()> {
        // It may have been removed while it waited.
        let Ok(document) = vault.document(id) else { return Ok(()) };
        job.busy(format!("Reading {} again", document.name));
        match self.read_again(vault, &document, job).await {
            Ok(()) => self.activity.changed(),
            Err(error) if error.code == ErrorCode::Stopped => return Err(error),
            Err(error) => {
                tracing::warn!(code = ?error.code, "a document could not be read again");
                job.notice(format!(
                    "{} could not be read again, so it keeps the text that it had. {error}",
                    document.name
                ));
                // A full disk must not keep anyone from the text that is there.
                vault.count_failed_reading(id, READER_VERSION).ok();
            }
        }
        Ok(())
    }

    async fn read_again(&self, vault: &Arc<Vault>, old: &DocumentRow, job: &Job) -> Result<()> {
        let original = {
            let (vault, id) = (Arc::clone(vault), old.id.clone());
            blocking(move || vault.original(&id)).await?
        };
        let read =
            self.parse(&original.bytes, &old.name, original.password.as_deref(), job).await?;
        // What was recognized is not given up for a reading without it.
        if read.lacked_ocr && !old.ocr.is_empty() {
            return Ok(vault.await_ocr(&old.id, READER_VERSION)?);
        }
        let mut unreadable = read.pages.iter().filter(|page| page.source == Source::Unreadable);
        if let Some(page) = unreadable.find(|page| old.ocr.binary_search(&page.number).is_ok()) {
            return Err(Error::failed(format!("No text was recognized on page {}", page.number)));
        }
        let (vault, id, reading) = (Arc::clone(vault), old.id.clone(), old.reading);
        blocking(move || {
            Ok(vault.replace_reading(&id, reading, &content::of(read, &original.bytes)?)?)
        })
        .await
    }
}
