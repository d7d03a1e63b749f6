//! Checking files against their hashes, and noticing when they have changed since.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use super::{Installed, Store, record};
use crate::{
    Engine, OnProgress, Stage,
    disk::{self, Sealed},
    error::{ModelError, Result},
    progress::Meter,
};

/// How each file looked when its hash was last right. It may be lost: that costs one more hashing.
const STAMPS: &str = "verified.json";

impl Store {
    /// Reads every file of the model, for each engine, and compares it with its recorded SHA-256.
    pub fn verify(&self, id: &str, on: OnProgress) -> Result<()> {
        let slot = self.slot_in_use(id)?;
        let mut folders = Vec::new();
        for engine in Engine::ALL {
            folders.extend(slot.record(engine)?.map(|record| (slot.folder(engine), record.files)));
        }
        if folders.is_empty() {
            return Err(ModelError::NotInstalled { id: id.into() });
        }
        hash(&folders, on)
    }

    /// Hashes the files that have changed since they were verified. A model that is used from
    /// outside the store has no hashes to be held to.
    pub fn verify_changed(&self, model: &Installed, on: OnProgress) -> Result<()> {
        if !model.path.starts_with(&self.folder) {
            return Ok(());
        }
        let folder = if model.path.is_dir() { Some(&*model.path) } else { model.path.parent() };
        folder.map_or(Ok(()), |folder| hash_changed(folder, on))
    }
}

pub(super) fn hash_changed(folder: &Path, on: OnProgress) -> Result<()> {
    let Some(record::Record { mut files, .. }) = record::Record::read(folder)? else {
        return Ok(());
    };
    let stamps = stamps(folder);
    files.retain(|file| stamps.get(&file.name) != Some(&stamp(&folder.join(&file.name))));
    if files.is_empty() { Ok(()) } else { hash(&[(folder.into(), files)], on) }
}

fn hash(folders: &[(PathBuf, Vec<Sealed>)], on: OnProgress) -> Result<()> {
    let mut meter = Meter::new(Stage::Verifying, on);
    meter.show(
        Stage::Verifying,
        0,
        folders.iter().flat_map(|it| &it.1).map(|file| file.bytes).sum(),
    )?;
    for (folder, file) in
        folders.iter().flat_map(|(folder, files)| files.iter().map(move |it| (folder, it)))
    {
        record::check_length(folder, file)?;
        let path = folder.join(&file.name);
        // Taken first, so that a change during the hashing is noticed the next time.
        let before = stamp(&path);
        let is_sound = disk::sha256(&path, &mut meter)? == file.sha256;
        remember(folder, [(file.name.clone(), if is_sound { before } else { "unsound".into() })]);
        if !is_sound {
            return Err(ModelError::corrupt(&path, "its SHA-256 has changed"));
        }
    }
    Ok(())
}

/// For files that were hashed as they were written.
pub(super) fn mark_verified(folder: &Path, files: &[Sealed]) {
    remember(folder, files.iter().map(|file| (file.name.clone(), stamp(&folder.join(&file.name)))));
}

/// Fails in silence, because a store may be read-only.
fn remember(folder: &Path, new: impl IntoIterator<Item = (String, String)>) {
    let all = serde_json::Value::from_iter(stamps(folder).into_iter().chain(new));
    fs::write(folder.join(STAMPS), all.to_string()).ok();
}

fn stamps(folder: &Path) -> BTreeMap<String, String> {
    serde_json::from_slice(&fs::read(folder.join(STAMPS)).unwrap_or_default()).unwrap_or_default()
}

/// A program can put back a file's time of modification, but not its time of change.
fn stamp(path: &Path) -> String {
    let Ok(file) = fs::metadata(path) else { return "missing".into() };
    #[cfg(unix)]
    let time = {
        use std::os::unix::fs::MetadataExt;
        (file.ino(), file.ctime(), file.ctime_nsec())
    };
    #[cfg(not(unix))]
    let time = file.modified().ok();
    format!("{} {time:?}", file.len())
}
