//! The queue of files on their way in. It lives in the vault, and the window works it off.

mod folders;
mod watching;
mod work;

use std::{
    collections::HashMap,
    path::{self, PathBuf},
};

use carrel_vault::{Destination, ImportRow, Stage};
use folders::Listing;
use tokio::sync::watch;

use crate::{
    Carrel, Import, ImportQueue, ImportState, Result, Update, carrel::blocking, file_name,
};

/// How many files of one state and destination are listed.
const LISTED: u32 = 100;

/// What this process knows of the queue, beyond what the vault holds.
#[derive(Default)]
pub(crate) struct Imports {
    activity: watch::Sender<Activity>,
    /// Tells the lanes that files were queued or withdrawn.
    wake: watch::Sender<()>,
}

#[derive(Default)]
struct Activity {
    /// The files that are being read, by id, with their progress.
    reading: HashMap<i64, Option<Update>>,
    done: u32,
    library_version: u32,
}

impl Imports {
    /// To be called after any change to the queue that was not made by working it off.
    pub fn changed(&self) {
        self.activity.send_modify(|activity| activity.library_version += 1);
        self.wake.send_replace(());
    }
}

impl Carrel {
    /// `paths`, with each folder replaced by the documents in it. A folder that holds none, or
    /// that can't be listed, stays, so that adding it fails with the cause.
    pub async fn files_in(&self, paths: &[PathBuf]) -> Vec<PathBuf> {
        let (paths, own) = (paths.to_vec(), self.own_folders());
        let expand = move |path: PathBuf| {
            let Listing { mut files, unlisted } =
                if path.is_dir() { folders::list(&path, &own) } else { Listing::default() };
            files.extend(unlisted);
            if files.is_empty() { vec![path] } else { files }
        };
        blocking(move || paths.into_iter().flat_map(expand).collect()).await
    }

    /// Queues files and folders for [`Carrel::work_imports`].
    pub async fn queue_files(&self, paths: &[PathBuf], to: Destination) -> Result<()> {
        let vault = self.vault()?;
        // The next start may be in another working folder.
        let whole = |path: &PathBuf| path::absolute(path).unwrap_or_else(|_| path.clone());
        let files = self.files_in(&paths.iter().map(whole).collect::<Vec<_>>()).await;
        blocking(move || vault.queue_imports(&files, &to)).await?;
        self.imports.changed();
        Ok(())
    }

    pub fn imports(&self) -> Result<ImportQueue> {
        let vault = self.vault()?;
        let (rows, (pending, held)) = (vault.imports(LISTED)?, vault.count_imports()?);
        let activity = self.imports.activity.borrow();
        let import = |ImportRow { id, path, destination, stage, error }| Import {
            id,
            file: file_name(&path),
            chat: destination.chat,
            collection: destination.collection,
            state: match stage {
                Stage::Waiting => ImportState::Waiting,
                Stage::Reading => ImportState::Reading,
                Stage::Locked => ImportState::Locked,
                Stage::Failed => ImportState::Failed,
            },
            error,
            progress: activity.reading.get(&id).cloned().flatten(),
        };
        let Activity { done, library_version, .. } = *activity;
        let files = rows.into_iter().map(import).collect();
        Ok(ImportQueue { files, pending, held, done, library_version })
    }

    /// Calls `tell` whenever [`Carrel::imports`] may have changed, and never ends. Changes that
    /// come while `tell` runs are told as one.
    pub async fn follow_imports<F: Future<Output = ()>>(&self, mut tell: impl FnMut() -> F) {
        let mut activity = self.imports.activity.subscribe();
        while activity.changed().await.is_ok() {
            if self.vault().is_ok() {
                tell().await;
            }
        }
    }

    /// Gives a file that is locked or has failed another turn.
    pub fn retry_import(&self, id: i64, password: Option<&str>) -> Result<()> {
        self.vault()?.retry_import(id, password)?;
        self.imports.changed();
        Ok(())
    }

    /// Cancels a file, or dismisses its failure.
    pub async fn withdraw_import(&self, id: i64) -> Result<()> {
        let vault = self.vault()?;
        blocking(move || vault.withdraw_import(id)).await?;
        self.imports.changed();
        Ok(())
    }

    /// Dismisses all files that are locked or have failed, or else cancels all the others.
    pub async fn withdraw_imports(&self, held: bool) -> Result<()> {
        let vault = self.vault()?;
        blocking(move || vault.withdraw_imports(held)).await?;
        self.imports.changed();
        Ok(())
    }

    /// Carrel's log and its models' JSON are no documents, though their extensions say so.
    fn own_folders(&self) -> [PathBuf; 2] {
        [self.config.home.clone(), self.config.models.clone()]
    }
}
