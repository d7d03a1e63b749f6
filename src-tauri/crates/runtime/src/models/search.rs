//! Getting the search models.

use carrel_error::Result;
use carrel_job::Job;
use carrel_models::{Hub, ModelError};

use super::Models;

impl Models {
    /// Downloads the search models if they are absent.
    pub async fn install_search_models(&self, job: &Job) -> Result<()> {
        Ok(self.download_search_models(self.home.hub(), job).await?)
    }

    /// The same for a command that can do without them: it says what it does, and hardly retries.
    pub async fn try_for_search_models(&self, job: &Job) -> Result<()> {
        let megabytes = self.store.missing_search_bytes() / 1_000_000;
        if megabytes == 0 {
            return Ok(());
        }
        job.notice(format!(
            "The models for search and checking ({megabytes} MB) are downloaded first."
        ));
        match self.download_search_models(self.home.hub().impatient(), job).await {
            Err(stopped @ ModelError::Stopped) => return Err(stopped.into()),
            Err(error) if self.store.search_models().is_some() => {
                job.notice(format!(
                    "They can't be had, so those that are installed are used: {error}."
                ));
            }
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
        if self.store.missing_search_bytes() == 0 {
            return Ok(());
        }
        self.with_progress(job, move |store, on| store.install_search_models(&hub, on)).await
    }
}
