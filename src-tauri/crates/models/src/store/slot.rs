//! One id's place in the store.
//!
//! ```text
//! <id>/<engine>/            the model's files and their record; appears and goes by one rename
//! .work/<id>/<engine>/      a download, and the folder that is being built
//! .locks/<id>               held by the process that may change either of those
//! ```

use std::{
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
};

use super::{
    Installed, name,
    record::{self, Record},
};
use crate::{
    Engine, disk,
    error::{At, Result},
    gguf,
    progress::{Meter, TICK},
};

pub(super) struct Slot {
    store: PathBuf,
    id: String,
    /// In lower case, because neither the hub nor a Mac's disk tells cases apart.
    key: String,
}

impl Slot {
    pub fn new(store: &Path, id: &str) -> Self {
        Self { store: store.into(), id: id.into(), key: id.to_lowercase().replace('/', "--") }
    }

    pub fn all(store: &Path) -> Result<Vec<Self>> {
        let ids = disk::names(store)?.into_iter().map(|key| key.replacen("--", "/", 1));
        let ids = ids.filter(|id| name::is_id(id) || name::is_repository(id));
        Ok(ids.map(|id| Self::new(store, &id)).filter(Self::is_filled).collect())
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn folder(&self, engine: Engine) -> PathBuf {
        self.store.join(&self.key).join(engine.to_string())
    }

    /// A folder without a record isn't ours: the user may keep other things in the store.
    pub fn is_filled(&self) -> bool {
        Engine::ALL.into_iter().any(|engine| self.folder(engine).join(record::FILE).is_file())
    }

    pub fn has_work(&self) -> bool {
        self.work().is_dir()
    }

    pub fn record(&self, engine: Engine) -> Result<Option<Record>> {
        Record::read(&self.folder(engine))
    }

    pub fn installed(&self, record: &Record) -> Installed {
        let folder = self.folder(record.engine);
        let path = match (record.engine, record.files.first()) {
            (Engine::Llama, Some(first)) => folder.join(&first.name),
            _ => folder,
        };
        let (id, fingerprint) = (record.id.clone(), record.fingerprint());
        Installed { id, engine: record.engine, path, fingerprint }
    }

    /// The installed model, after the checks that need no reading of weights.
    pub fn checked(&self, engine: Engine) -> Result<Option<Installed>> {
        let Some(record) = self.record(engine)? else { return Ok(None) };
        for file in &record.files {
            record::check_length(&self.folder(engine), file)?;
        }
        let installed = self.installed(&record);
        if engine == Engine::Llama {
            gguf::check(&installed.path)?;
        }
        Ok(Some(installed))
    }

    /// Waits for any other process that is working on this id.
    pub fn claim(&self, engine: Engine, meter: &mut Meter) -> Result<Claim<'_>> {
        let (lock, path) = self.lock_file()?;
        loop {
            match lock.try_lock() {
                Ok(()) => return Ok(Claim { slot: self, engine, _lock: lock }),
                Err(TryLockError::WouldBlock) => meter.wait(TICK)?,
                Err(TryLockError::Error(error)) => return Err(error).at(&path),
            }
        }
    }

    pub fn remove(&self) -> Result<()> {
        let (lock, path) = self.lock_file()?;
        lock.lock().at(&path)?;
        for engine in Engine::ALL {
            self.retire(engine)?;
        }
        // This fails, as it should, if the user has put something else there.
        fs::remove_dir(self.store.join(&self.key)).ok();
        disk::remove_folder(&self.work())
    }

    /// Moves an installed model into the work folder, so that none is ever seen half deleted.
    fn retire(&self, engine: Engine) -> Result<()> {
        let (folder, old) = (self.folder(engine), self.work().join(engine.to_string()).join("old"));
        if folder.join(record::FILE).exists() {
            empty_folder(&old)?;
            fs::rename(&folder, &old).at(&folder)?;
        }
        Ok(())
    }

    /// Lock files are never deleted, or two processes could each lock a file of the same name.
    fn lock_file(&self) -> Result<(File, PathBuf)> {
        let folder = self.store.join(".locks");
        fs::create_dir_all(&folder).at(&folder)?;
        let path = folder.join(&self.key);
        Ok((File::options().create(true).append(true).open(&path).at(&path)?, path))
    }

    fn work(&self) -> PathBuf {
        self.store.join(".work").join(&self.key)
    }
}

/// The right to install into a slot. Dropping it deletes all unfinished work but a download.
pub(super) struct Claim<'a> {
    pub slot: &'a Slot,
    pub engine: Engine,
    _lock: File,
}

impl Claim<'_> {
    /// Keeps what an earlier try got of this revision, and drops what it got of any other.
    pub fn download_folder(&self, revision: &str) -> Result<PathBuf> {
        let folder = self.work().join(revision);
        if !folder.is_dir() {
            self.discard()?;
            fs::create_dir_all(&folder).at(&folder)?;
        }
        Ok(folder)
    }

    pub fn build_folder(&self) -> Result<PathBuf> {
        let folder = self.work().join("build");
        empty_folder(&folder).map(|()| folder)
    }

    /// Makes `folder` the installed model, and deletes the rest of the work.
    pub fn commit(&self, folder: &Path, record: &Record) -> Result<Installed> {
        record.write(folder)?;
        let (home, target) = (self.slot.store.join(&self.slot.key), self.slot.folder(self.engine));
        fs::create_dir_all(&home).at(&home)?;
        self.slot.retire(self.engine)?;
        fs::rename(folder, &target).at(&target)?;
        self.discard()?;
        Ok(self.slot.installed(record))
    }

    pub fn discard(&self) -> Result<()> {
        disk::remove_folder(&self.work())
    }

    fn work(&self) -> PathBuf {
        self.slot.work().join(self.engine.to_string())
    }
}

impl Drop for Claim<'_> {
    /// Whatever can't be deleted now is deleted by the next install.
    fn drop(&mut self) {
        fs::remove_dir_all(self.work().join("build")).ok();
        fs::remove_dir(self.work()).ok();
        fs::remove_dir(self.slot.work()).ok();
    }
}

fn empty_folder(folder: &Path) -> Result<()> {
    disk::remove_folder(folder)?;
    fs::create_dir_all(folder).at(folder)
}
