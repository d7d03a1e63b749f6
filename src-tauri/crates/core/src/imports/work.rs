//! Working the queue off.

use std::{convert::Infallible, sync::Arc, time::Duration};

use carrel_error::{Error, ErrorCode, Result};
use carrel_job::{Job, Update};
use carrel_vault::{DocumentRow, ImportRow, Lane, Vault};
use tokio::time::timeout;

use super::Imports;
use crate::{activity::Activity, paths::file_name};

/// How soon a change that a command made is noticed.
const POLL: Duration = Duration::from_secs(1);
const ABANDONED: &str =
    "Carrel ended while it was reading this file, so it was not tried again by itself.";

impl Imports {
    /// Works off the queue and watches folders whenever the vault is open, and never ends. When
    /// the vault is locked or this future is dropped, a file that is being read waits again.
    pub async fn work(&self) -> Infallible {
        let work = |vault| async move { self.work_on(&vault).await };
        self.access.while_open("the import queue", 10 * POLL, work).await
    }

    async fn work_on(&self, vault: &Arc<Vault>) -> Result<()> {
        vault.fail_abandoned_imports(ABANDONED)?;
        self.activity.changed();
        tokio::join!(
            self.work_lane(vault, Lane::Single),
            self.work_lane(vault, Lane::Batch),
            self.watch_folders(vault)
        );
        Ok(())
    }

    async fn work_lane(&self, vault: &Arc<Vault>, lane: Lane) {
        let mut wake = self.activity.wake.subscribe();
        loop {
            match self.import_next(vault, lane).await {
                Ok(true) => continue,
                Ok(false) => {}
                Err(error) => tracing::warn!("the import queue is held up: {error}"),
            }
            self.activity.now.send_if_modified(|activity| {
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
        let taken = Taken::new(&self.activity, vault, id);
        let (name, job) = (file_name(&path), taken.job());
        let added = tokio::select! {
            added = self.library.add(vault, &path, &name, password.as_deref(), &job) => added,
            () = taken.withdrawn() => return Ok(true),
        };
        settle(vault, id, added, password.is_some())?;
        self.activity.now.send_modify(|activity| {
            activity.done += 1;
            activity.library_version += 1;
        });
        Ok(true)
    }
}

/// Takes a file off the queue, or holds it there with what went wrong.
pub(super) fn settle(
    vault: &Vault,
    id: i64,
    added: Result<DocumentRow>,
    had_password: bool,
) -> Result<()> {
    if let Err(Error { code, message }) = added.and_then(|it| Ok(vault.finish_import(id, &it)?)) {
        let locked = code == ErrorCode::PasswordNeeded;
        vault.hold_import(id, locked, (had_password || !locked).then_some(&message))?;
    }
    Ok(())
}

/// A file that is being read. Only the death of the process leaves it marked so in the vault.
struct Taken<'a> {
    activity: &'a Activity,
    vault: &'a Vault,
    id: i64,
}

impl<'a> Taken<'a> {
    fn new(activity: &'a Activity, vault: &'a Vault, id: i64) -> Self {
        activity.now.send_modify(|activity| drop(activity.reading.insert(id, None)));
        Self { activity, vault, id }
    }

    fn job(&self) -> Job {
        let (activity, id) = (self.activity.now.clone(), self.id);
        Job::new(move |update| {
            if let Update::Progress { .. } = update {
                activity.send_modify(|activity| drop(activity.reading.insert(id, Some(update))));
            }
        })
    }

    /// Ends when the file is cancelled, or the chat or collection that it was bound for is deleted.
    async fn withdrawn(&self) {
        let mut wake = self.activity.wake.subscribe();
        while self.vault.has_import(self.id).unwrap_or(true) {
            timeout(POLL, wake.changed()).await.ok();
        }
    }
}

impl Drop for Taken<'_> {
    fn drop(&mut self) {
        if let Err(error) = self.vault.release_import(self.id) {
            tracing::warn!("a file could not be put back in the queue: {error}");
        }
        self.activity.now.send_modify(|activity| drop(activity.reading.remove(&self.id)));
    }
}
