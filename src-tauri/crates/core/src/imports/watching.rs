//! Polling the folders that collections watch.

use std::{
    collections::{BTreeMap, HashMap},
    fs::Metadata,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant, UNIX_EPOCH},
};

use carrel_vault::{FolderScan, Vault};

use super::folders::{self, Listing};
use crate::{Carrel, Result, carrel::blocking};

const POLL: Duration = Duration::from_secs(2);
/// The rest between looks is at least this many times a look, so a vast folder costs little.
const REST: u32 = 20;

/// Each file's size and time.
type Stamps = BTreeMap<PathBuf, String>;

impl Carrel {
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
            let (own, path) = (self.own_folders(), folder.clone());
            let Some((scan, stamps)) = blocking(move || look(&path, &own, &earlier)).await else {
                continue;
            };
            last.insert(collection.id.clone(), stamps);
            let vault = Arc::clone(vault);
            if blocking(move || vault.sync_folder(&collection.id, &folder, &scan)).await? {
                self.imports.changed();
            }
        }
        Ok(())
    }
}

/// `None` if the folder is missing. A file counts as changing until two looks agree on it, also on
/// its absence: many programs save by deleting a file and writing it again.
fn look(folder: &Path, excluded: &[PathBuf], earlier: &Stamps) -> Option<(FolderScan, Stamps)> {
    let Listing { files, unlisted } = folders::list(folder, excluded);
    let stamped = |path: PathBuf| path.metadata().ok().map(|file| (path, stamp(&file)));
    let stamps: Stamps = files.into_iter().filter_map(stamped).collect();
    // After the listing, so that a disk that is unplugged during it counts as missing.
    let device = device(&folder.metadata().ok().filter(Metadata::is_dir)?);

    let settled = |(path, stamp): (&PathBuf, &String)| {
        (path.clone(), earlier.get(path).filter(|&old| old == stamp).cloned())
    };
    let mut files: Vec<_> = stamps.iter().map(settled).collect();
    let just_gone = earlier.keys().filter(|path| !stamps.contains_key(*path));
    // An empty folder must be reported as empty, since it may be a bare mount point.
    let emptied = stamps.is_empty() && !earlier.is_empty();
    files.extend(just_gone.filter(|_| !emptied).map(|path| (path.clone(), None)));
    let scan = FolderScan { files, partial: emptied || !unlisted.is_empty(), device };
    Some((scan, stamps))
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
            let (scan, stamps) = look(folder.path(), &[], &last).unwrap();
            last = stamps;
            scan.files.iter().find(|(path, _)| *path == file).map(|(_, stamp)| stamp.is_some())
        };

        fs::write(&file, "half").unwrap();
        assert_eq!(settled(), Some(false));
        fs::write(&file, "half and half").unwrap();
        assert_eq!([settled(), settled()], [Some(false), Some(true)]);
        fs::remove_file(&file).unwrap();
        assert_eq!([settled(), settled()], [Some(false), None]);
        assert!(look(&folder.path().join("unplugged"), &[], &last).is_none());
    }
}
