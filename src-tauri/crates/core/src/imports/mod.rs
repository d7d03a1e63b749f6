//! The queue of files on their way in. It lives in the vault, and the window works it off.

mod folders;
mod watching;
mod work;

use std::path::{self, PathBuf};

use carrel_error::Result;
use carrel_job::blocking;
use carrel_vault::{Destination, ImportRow, Stage};
use folders::Listing;

use crate::{
    access::Access,
    activity::{Activity, Now},
    api::{Contents, Import, ImportQueue, ImportState, PassedOver},
    library::Library,
    paths::file_name,
};

/// How many files of one state and destination are listed.
const LISTED: u32 = 100;

#[derive(Debug)]
pub struct Imports {
    pub(crate) access: Access,
    pub(crate) activity: Activity,
    pub(crate) library: Library,
    /// Carrel's log and its models' JSON are no documents, though their extensions say so.
    pub(crate) own_folders: [PathBuf; 2],
}

impl Imports {
    /// `paths`, with each folder replaced by the documents in it. A folder that holds none, or
    /// that can't be listed, stays, so that adding it fails with the cause.
    pub async fn files_in(&self, paths: &[PathBuf]) -> Contents {
        let (paths, own) = (paths.to_vec(), self.own_folders.clone());
        blocking(move || {
            let mut contents = Contents::default();
            for path in paths {
                let Listing { mut files, unlisted, passed_over } =
                    if path.is_dir() { folders::list(&path, &own) } else { Listing::default() };
                files.extend(unlisted);
                contents.files.extend(if files.is_empty() { vec![path] } else { files });
                contents.passed_over.extend(passed_over);
            }
            contents
        })
        .await
    }

    /// Queues files and folders for [`Imports::work`].
    pub async fn queue(&self, paths: &[PathBuf], to: Destination) -> Result<Vec<PassedOver>> {
        let vault = self.access.vault()?;
        // The next start may be in another working folder.
        let whole = |path: &PathBuf| path::absolute(path).unwrap_or_else(|_| path.clone());
        let Contents { files, passed_over } =
            self.files_in(&paths.iter().map(whole).collect::<Vec<_>>()).await;
        blocking(move || vault.queue_imports(&files, &to)).await?;
        self.activity.changed();
        Ok(passed_over)
    }

    pub fn list(&self) -> Result<ImportQueue> {
        let vault = self.access.vault()?;
        let (rows, (pending, held)) = (vault.imports(LISTED)?, vault.count_imports()?);
        let activity = self.activity.now.borrow();
        let import = |ImportRow { id, path, destination, stage, error, .. }| Import {
            id,
            file: file_name(&path),
            chat: destination.chat,
            collection: destination.collection,
            review: destination.review,
            state: match stage {
                Stage::Waiting => ImportState::Waiting,
                Stage::Reading => ImportState::Reading,
                Stage::Locked => ImportState::Locked,
                Stage::Failed => ImportState::Failed,
            },
            error,
            progress: activity.reading.get(&id).cloned().flatten(),
        };
        let Now { done, library_version, .. } = *activity;
        let files = rows.into_iter().map(import).collect();
        Ok(ImportQueue { files, pending, held, done, library_version })
    }

    /// Calls `tell` whenever [`Imports::list`] may have changed, and never ends. Changes that
    /// come while `tell` runs are told as one.
    pub async fn follow<F: Future<Output = ()>>(&self, mut tell: impl FnMut() -> F) {
        let mut activity = self.activity.now.subscribe();
        while activity.changed().await.is_ok() {
            if self.access.vault().is_ok() {
                tell().await;
            }
        }
    }

    /// Gives a file that is locked or has failed another turn.
    pub fn retry(&self, id: i64, password: Option<&str>) -> Result<()> {
        self.access.vault()?.retry_import(id, password)?;
        self.activity.changed();
        Ok(())
    }

    /// Cancels a file, or dismisses its failure.
    pub async fn withdraw(&self, id: i64) -> Result<()> {
        let vault = self.access.vault()?;
        blocking(move || vault.withdraw_import(id)).await?;
        self.activity.changed();
        Ok(())
    }

    /// Dismisses all files that are locked or have failed, or else cancels all the others.
    pub async fn withdraw_all(&self, held: bool) -> Result<()> {
        let vault = self.access.vault()?;
        blocking(move || vault.withdraw_imports(held)).await?;
        self.activity.changed();
        Ok(())
    }
}
