//! Working the queue off.

use std::{sync::Arc, time::Duration};

use carrel_vault::{ImportRow, Lane, Vault};
use tokio::time::{sleep, timeout};

use super::Imports;
use crate::{Carrel, Error, ErrorCode, Job, Result, Update, file_name};

/// How soon a change that a command made is noticed.
const POLL: Duration = Duration::from_secs(1);
const ABANDONED: &str =
    "Carrel ended while it was reading this file, so it was not tried again by itself.";

impl Carrel {
    /// Works off the queue and watches folders whenever the vault is open, and never ends. When
    /// the vault is locked or this future is dropped, a file that is being read waits again.
    pub async fn work_imports(&self) {
        loop {
            let (vault, locking) = self.once_open().await;
            if let Some(Err(error)) = locking.run_until_cancelled(self.work(&vault)).await {
                tracing::warn!("the import queue is held up: {error}");
                locking.run_until_cancelled(sleep(10 * POLL)).await;
            }
        }
    }

    async fn work(&self, vault: &Arc<Vault>) -> Result<()> {
        vault.fail_abandoned_imports(ABANDONED)?;
        self.imports.changed();
        tokio::join!(
            self.work_lane(vault, Lane::Single),
            self.work_lane(vault, Lane::Batch),
            self.watch_folders(vault)
        );
        Ok(())
    }

    async fn work_lane(&self, vault: &Arc<Vault>, lane: Lane) {
        let mut wake = self.imports.wake.subscribe();
        loop {
            match self.import_next(vault, lane).await {
                Ok(true) => continue,
                Ok(false) => {}
                Err(error) => tracing::warn!("the import queue is held up: {error}"),
            }
            self.imports.activity.send_if_modified(|activity| {
                activity.reading.is_empty() && std::mem::take(&mut activity.done) > 0
            });
            timeout(POLL, wake.changed()).await.ok();
        }
    }

    /// Tells whether the lane had a file.
    async fn import_next(&self, vault: &Arc<Vault>, lane: Lane) -> Result<bool> {
        let Some((ImportRow { id, path, .. }, password)) = vault.claim_import(lane)? else {
            return Ok(false);
        };
        let claim = Claim::new(&self.imports, vault, id);
        let (name, job) = (file_name(&path), claim.job());
        let added = tokio::select! {
            added = self.add(vault, &path, &name, password.as_deref(), &job) => added,
            () = claim.withdrawn() => return Ok(true),
        };
        match added.and_then(|document| Ok(vault.finish_import(id, &document.id)?)) {
            Ok(()) => {}
            Err(Error { code: ErrorCode::PasswordNeeded, message }) => {
                vault.hold_import(id, true, password.and(Some(&*message)))?;
            }
            Err(error) => vault.hold_import(id, false, Some(&error.message))?,
        }
        self.imports.activity.send_modify(|activity| {
            activity.done += 1;
            activity.library_version += 1;
        });
        Ok(true)
    }
}

/// A file that is being read. Only the death of the process leaves it marked so in the vault.
struct Claim<'a> {
    imports: &'a Imports,
    vault: &'a Vault,
    id: i64,
}

impl<'a> Claim<'a> {
    fn new(imports: &'a Imports, vault: &'a Vault, id: i64) -> Self {
        imports.activity.send_modify(|activity| drop(activity.reading.insert(id, None)));
        Self { imports, vault, id }
    }

    fn job(&self) -> Job {
        let (activity, id) = (self.imports.activity.clone(), self.id);
        Job::new(move |update| {
            if let Update::Progress { .. } = update {
                activity.send_modify(|activity| drop(activity.reading.insert(id, Some(update))));
            }
        })
    }

    /// Ends when the file is cancelled, or the chat or collection that it was bound for is deleted.
    async fn withdrawn(&self) {
        let mut wake = self.imports.wake.subscribe();
        while self.vault.has_import(self.id).unwrap_or(true) {
            timeout(POLL, wake.changed()).await.ok();
        }
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        if let Err(error) = self.vault.release_import(self.id) {
            tracing::warn!("a file could not be put back in the queue: {error}");
        }
        self.imports.activity.send_modify(|activity| drop(activity.reading.remove(&self.id)));
    }
}
