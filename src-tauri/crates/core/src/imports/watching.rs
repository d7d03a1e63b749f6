//! Looking at the folders that collections watch: again and again in the window, once in a command.

use std::{
    collections::{BTreeMap, HashMap},
    fs::Metadata,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant, UNIX_EPOCH},
};

use carrel_error::{Error, Result};
use carrel_job::{Job, blocking};
use carrel_vault::{FolderScan, ImportRow, Stage, Vault};

use super::{
    Imports,
    folders::{self, Listing},
    work::settle,
};
use crate::paths::file_name;

const POLL: Duration = Duration::from_secs(2);
/// The rest between looks is at least this many times a look, so a vast folder costs little.
const REST: u32 = 20;

/// Each file's size and time, where those can be had.
type Stamps = BTreeMap<PathBuf, Option<String>>;

impl Imports {
    /// Brings a collection, or all of them, in step with the folders that they watch. Says what
    /// stands in the way of that.
    pub async fn catch_up(&self, only: Option<&str>, job: &Job) -> Result<()> {
        let vault = self.access.vault()?;
        for collection in vault.collections()? {
            let is_meant = only.is_none_or(|id| id == collection.id);
            let Some(folder) = collection.folder.filter(|_| is_meant) else { continue };
            let (own, path) = (self.own_folders.clone(), folder.clone());
            let Some((scan, _)) = blocking(move || look(&path, &own, None)).await else {
                job.notice(format!(
                    "The folder of {} can't be found, so it is as it was when last seen.",
                    collection.name
                ));
                continue;
            };
            for path in &scan.unlisted {
                job.notice(format!(
                    "{} can't be listed, so it is as it was when last seen.",
                    path.display()
                ));
            }
            vault.sync_folder(&collection.id, &folder, &scan)?;
            self.read_watched_files(&vault, &collection.id, job).await?;
        }
        Ok(())
    }

    /// Claims none of them, so that a command that is killed leaves none marked as being read.
    async fn read_watched_files(
        &self,
        vault: &Arc<Vault>,
        collection: &str,
        job: &Job,
    ) -> Result<()> {
        let queued = || -> Result<_> {
            Ok(vault.imports_for(None, Some(collection))?.into_iter().filter(|file| file.watched))
        };
        for ImportRow { id, path, stage, .. } in queued()? {
            if matches!(stage, Stage::Waiting | Stage::Reading) {
                let added = self.library.add(vault, &path, &file_name(&path), None, job).await;
                if job.stop.is_cancelled() {
                    return Err(Error::stopped());
                }
                settle(vault, id, added, false)?;
            }
        }
        for ImportRow { path, error, .. } in queued()? {
            let cause = error.as_deref().unwrap_or("It needs a password.");
            job.notice(format!("{} is left out. {cause}", file_name(&path)));
        }
        Ok(())
    }

    pub(super) async fn watch_folders(&self, vault: &Arc<Vault>) {
        let mut last = HashMap::new();
        loop {
            let started = Instant::now();
            if let Err(error) = self.sync_folders(vault, &mut last).await {
                tracing::warn!("a watched folder was passed over: {error}");
            }
            tokio::time::sleep(POLL.max(started.elapsed() * REST)).await;
        }
    }

    /// `last` holds the look before this one, by collection.
    async fn sync_folders(
        &self,
        vault: &Arc<Vault>,
        last: &mut HashMap<String, Stamps>,
    ) -> Result<()> {
        let mut before = std::mem::take(last);
        for collection in vault.collections()? {
            let Some(folder) = collection.folder else { continue };
            let earlier = before.remove(&collection.id).unwrap_or_default();
            let (own, path) = (self.own_folders.clone(), folder.clone());
            let Some((scan, stamps)) = blocking(move || look(&path, &own, Some(&earlier))).await
            else {
                continue;
            };
            last.insert(collection.id.clone(), stamps);
            let vault = Arc::clone(vault);
            if blocking(move || vault.sync_folder(&collection.id, &folder, &scan)).await? {
                self.activity.changed();
            }
        }
        Ok(())
    }
}

/// `None` if the folder is missing. A file counts as changing until two looks agree on it, also on
/// its absence: many programs save by deleting a file and writing it again. With no `earlier` look,
/// each is taken as it is.
fn look(
    folder: &Path,
    excluded: &[PathBuf],
    earlier: Option<&Stamps>,
) -> Option<(FolderScan, Stamps)> {
    let Listing { files, mut unlisted, .. } = folders::list(folder, excluded);
    let stamped = |path: PathBuf| {
        let stamp = path.metadata().ok().as_ref().map(stamp);
        (path, stamp)
    };
    let stamps: Stamps = files.into_iter().map(stamped).collect();
    let earlier = earlier.unwrap_or(&stamps);
    // After the listing, so that a disk that is unplugged during it counts as missing.
    let device = device(&folder.metadata().ok().filter(Metadata::is_dir)?);

    let settled = |(path, stamp): (&PathBuf, &Option<String>)| {
        (path.clone(), stamp.clone().filter(|_| earlier.get(path) == Some(stamp)))
    };
    let mut files: Vec<_> = stamps.iter().map(settled).collect();
    let just_gone = earlier.keys().filter(|path| !stamps.contains_key(*path));
    // An empty folder must be reported as empty, since it may be a bare mount point.
    let emptied = stamps.is_empty() && !earlier.is_empty();
    files.extend(just_gone.filter(|_| !emptied).map(|path| (path.clone(), None)));
    unlisted.extend(emptied.then(|| folder.to_owned()));
    Some((FolderScan { files, unlisted, device }, stamps))
}

fn stamp(file: &Metadata) -> String {
    let modified = file.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    format!("{} {}", file.len(), modified.unwrap_or_default().as_nanos())
}

#[cfg(unix)]
fn device(folder: &Metadata) -> i64 {
    std::os::unix::fs::MetadataExt::dev(folder).cast_signed()
}

/// Elsewhere an unplugged disk leaves no folder behind.
#[cfg(not(unix))]
fn device(_: &Metadata) -> i64 {
    0
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_file_is_settled_once_two_looks_agree_on_it() {
        let folder = tempfile::TempDir::new().unwrap();
        let (file, mut last) = (folder.path().join("a.txt"), Stamps::new());
        fs::write(folder.path().join("b.txt"), "").unwrap();
        let mut settled = || {
            let (scan, stamps) = look(folder.path(), &[], Some(&last)).unwrap();
            last = stamps;
            scan.files.iter().find(|(path, _)| *path == file).map(|(_, stamp)| stamp.is_some())
        };

        fs::write(&file, "half").unwrap();
        assert_eq!(settled(), Some(false));
        fs::write(&file, "half and half").unwrap();
        assert_eq!([settled(), settled()], [Some(false), Some(true)]);
        fs::remove_file(&file).unwrap();
        assert_eq!([settled(), settled()], [Some(false), None]);
        assert!(look(&folder.path().join("unplugged"), &[], Some(&last)).is_none());
    }
}
