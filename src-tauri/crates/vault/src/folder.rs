//! The data folder: who may change its files, and replacing `keys` and `vault.db` as one.

use std::{
    fs::{self, DirBuilder, File, TryLockError},
    io::ErrorKind,
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use crate::{
    Result, VaultError, database,
    keys::{self, KeyFile},
};

/// Holds a replacement that is being made, which a crash makes void.
const BUILDING: &str = ".building";
/// Holds a replacement that is whole, which the next process puts in place after a crash.
const NEXT: &str = ".next";

/// Makes the data folder, for its owner's eyes only, unless it is there.
pub fn create_folder(folder: &Path) -> Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    Ok(builder.recursive(true).create(folder)?)
}

/// The data folder, while no other process can make, open, migrate or rekey its vault.
pub(crate) struct Held<'a> {
    pub path: &'a Path,
    _lock: File,
}

impl<'a> Held<'a> {
    pub fn new(path: &'a Path) -> Result<Self> {
        create_folder(path)?;
        let lock = File::create(path.join("keys.lock"))?;
        lock.lock()?;
        let held = Self { path, _lock: lock };
        held.settle()?;
        Ok(held)
    }

    /// Half a vault is an error, so that no new one is ever made over it.
    pub fn keys(&self) -> Result<Option<KeyFile>> {
        match KeyFile::read(self.path)? {
            None if self.path.join(database::NAME).exists() => Err(VaultError::KeysMissing),
            Some(_) if !database::is_in(self.path) => Err(VaultError::DatabaseLost),
            keys => Ok(keys),
        }
    }

    /// Gives an empty folder to make the next `vault.db` in.
    pub fn begin_replacing(&self) -> Result<Replacement<'_>> {
        let path = self.path.join(BUILDING);
        create_folder(&path)?;
        Ok(Replacement { folder: self, path })
    }

    /// Moves those of the files that exist to a new folder, and gives that if there were any.
    pub fn set_aside(&self, names: &[&str]) -> Result<Option<PathBuf>> {
        let names = Vec::from_iter(names.iter().filter(|name| self.path.join(name).exists()));
        if names.is_empty() {
            return Ok(None);
        }
        let aside = tempfile::TempDir::with_prefix_in("damaged-", self.path)?.keep();
        for name in names {
            fs::rename(self.path.join(name), aside.join(name))?;
        }
        Ok(Some(aside))
    }

    /// The database goes first: without its log, it would pass for a sound and older one.
    pub fn set_vault_aside(&self) -> Result<Option<PathBuf>> {
        let [log, index] = database::COMPANIONS;
        self.set_aside(&[database::NAME, log, index, keys::NAME])
    }

    /// Finishes a replacement that is whole, and throws away one that isn't.
    fn settle(&self) -> Result<()> {
        let next = self.path.join(NEXT);
        if next.join(database::NAME).exists() {
            for name in database::COMPANIONS {
                unless_missing(fs::remove_file(self.path.join(name)))?;
            }
        }
        if next.exists() {
            for name in [database::NAME, keys::NAME] {
                unless_missing(fs::rename(next.join(name), self.path.join(name)))?;
            }
            sync(self.path)?;
            fs::remove_dir_all(next)?;
        }
        unless_missing(fs::remove_dir_all(self.path.join(BUILDING)))
    }
}

/// A vault on its way in. Dropped before `commit`, it leaves no trace.
pub(crate) struct Replacement<'a> {
    folder: &'a Held<'a>,
    pub path: PathBuf,
}

impl Replacement<'_> {
    /// Neither the old database nor the new one may be open.
    pub fn commit(self, keys: &KeyFile) -> Result<()> {
        File::options().write(true).open(self.path.join(database::NAME))?.sync_all()?;
        keys.write(&self.path)?;
        fs::rename(&self.path, self.folder.path.join(NEXT))?;
        sync(self.folder.path)?;
        self.folder.settle()
    }
}

impl Drop for Replacement<'_> {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.path).ok();
    }
}

/// Shows that `vault.db` is open, for as long as this lives.
pub(crate) struct Presence(File);

impl Presence {
    pub fn new(folder: &Held) -> Result<Self> {
        let file = File::create(folder.path.join("open.lock"))?;
        file.lock_shared()?;
        Ok(Self(file))
    }

    /// Fails if anyone else has the vault open. No one can come while the folder is held.
    pub fn ensure_alone(&self, _: &Held) -> Result<()> {
        // Work that was just stopped takes a moment to let go.
        let tries = (0..20).map(|_| {
            self.0.unlock().map_err(TryLockError::Error)?;
            self.0.try_lock().inspect_err(|_| thread::sleep(Duration::from_millis(100)))
        });
        let is_alone = tries.into_iter().any(|tried| tried.is_ok());
        self.0.unlock().and_then(|()| self.0.lock_shared())?;
        if is_alone { Ok(()) } else { Err(VaultError::InUse) }
    }
}

/// Makes the renames in a folder last through a power cut.
pub(crate) fn sync(folder: &Path) -> Result<()> {
    if cfg!(unix) {
        File::open(folder)?.sync_all()?;
    }
    Ok(())
}

pub(crate) fn unless_missing(done: std::io::Result<()>) -> Result<()> {
    match done {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Unlock, Vault, vault::tests::new_vault};

    #[test]
    fn a_crash_at_any_step_of_a_replacement_leaves_the_old_vault_or_the_new_one() {
        let steps: [&[(&str, &str)]; 4] = [
            &[("vault.db", ".building/vault.db"), ("keys", ".building/keys")],
            &[("vault.db", ".next/vault.db"), ("keys", ".next/keys")],
            &[("vault.db", "vault.db"), ("keys", ".next/keys")],
            &[("vault.db", "vault.db"), ("keys", "keys"), ("keys.lock", ".next/keys.lock")],
        ];
        let (new, _, new_code) = new_vault();
        for (step, copies) in steps.into_iter().enumerate() {
            let (folder, _, old_code) = new_vault();
            for (from, to) in copies {
                let to = folder.path().join(to);
                fs::create_dir_all(to.parent().unwrap()).unwrap();
                fs::copy(new.path().join(from), to).unwrap();
            }
            let code = if step == 0 { &old_code } else { &new_code };
            Vault::open(folder.path(), Unlock::Secret(code)).unwrap();
            assert!(!folder.path().join(BUILDING).exists() && !folder.path().join(NEXT).exists());
        }
    }
}
