//! One id's place in the store.
//!
//! ```text
//! <id>/<engine>/            the model's files and their record; appears and goes by one rename
//! <id>/<engine>.earlier/    the revision that an update or a rollback replaced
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
    verify,
};
use crate::{
    Engine, disk,
    error::{At, ModelError, Result},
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

    pub fn earlier(&self, engine: Engine) -> Option<Record> {
        Record::read(&self.earlier_folder(engine)).ok()?
    }

    pub fn downloaded_bytes(&self, engine: Engine) -> u64 {
        let paths = |folder: PathBuf| {
            fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path())
        };
        let downloads = paths(self.work().join(engine.to_string()));
        downloads
            .filter(|it| !it.ends_with("build") && !it.ends_with("old"))
            .flat_map(paths)
            .map(|it| disk::length(&it))
            .sum()
    }

    fn earlier_folder(&self, engine: Engine) -> PathBuf {
        self.folder(engine).with_extension("earlier")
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
    pub fn reserve(&self, engine: Engine, meter: &mut Meter) -> Result<Reservation<'_>> {
        let (lock, path) = self.lock_file()?;
        loop {
            match lock.try_lock() {
                Ok(()) => {
                    return Ok(Reservation {
                        slot: self,
                        engine,
                        keeps_earlier: false,
                        _lock: lock,
                    });
                }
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
            disk::remove_folder(&self.earlier_folder(engine))?;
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
            fs::remove_dir(&old).at(&old)?;
            fs::rename(&folder, &old).at(&folder)?;
        }
        Ok(())
    }

    /// Lock files are never deleted, or two processes could each lock a file of the same name.
    fn lock_file(&self) -> Result<(File, PathBuf)> {
        let folder = self.store.join(".locks");
        fs::create_dir_all(&folder).at(&folder)?;
        let path = folder.join(&self.key);
        Ok((disk::open_to_write(&path)?, path))
    }

    fn work(&self) -> PathBuf {
        self.store.join(".work").join(&self.key)
    }
}

/// The right to install into a slot. Dropping it deletes all unfinished work but a download.
pub(super) struct Reservation<'a> {
    pub slot: &'a Slot,
    pub engine: Engine,
    keeps_earlier: bool,
    _lock: File,
}

impl Reservation<'_> {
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
        verify::mark_verified(folder, &record.files);
        if self.keeps_earlier {
            self.remove_earlier()?;
            fs::rename(&target, self.slot.earlier_folder(self.engine)).at(&target)?;
        }
        self.slot.retire(self.engine)?;
        fs::rename(folder, &target).at(&target)?;
        self.discard()?;
        Ok(self.slot.installed(record))
    }

    /// Has `commit` keep the model that it replaces.
    pub fn keeping_earlier(mut self) -> Self {
        self.keeps_earlier = true;
        self
    }

    /// A crash in between can lose the one that was installed, and never the earlier one.
    pub fn swap_with_earlier(&self) -> Result<Installed> {
        let Self { slot, engine, .. } = *self;
        let record =
            slot.earlier(engine).ok_or_else(|| ModelError::NoEarlier { id: slot.id.clone() })?;
        let (folder, earlier, old) =
            (slot.folder(engine), slot.earlier_folder(engine), self.work().join("old"));
        let is_installed = folder.join(record::FILE).exists();
        slot.retire(engine)?;
        fs::rename(&earlier, &folder).at(&folder)?;
        if is_installed {
            fs::rename(old, &earlier).at(&earlier)?;
        }
        Ok(slot.installed(&record))
    }

    pub fn remove_earlier(&self) -> Result<()> {
        // The record goes first, so that a folder that is half deleted is no revision.
        let folder = self.slot.earlier_folder(self.engine);
        fs::remove_file(folder.join(record::FILE)).ok();
        disk::remove_folder(&folder)
    }

    pub fn discard(&self) -> Result<()> {
        disk::remove_folder(&self.work())
    }

    fn work(&self) -> PathBuf {
        self.slot.work().join(self.engine.to_string())
    }
}

impl Drop for Reservation<'_> {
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
