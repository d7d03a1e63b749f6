//! A whole vault in one file: a copy of `vault.db`, then `keys`, its length, and a mark.
//!
//! Both parts are as encrypted as they are in the data folder. Snapshots and models are left out.

mod restore;
mod unnamed;

use std::{
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom, Write},
    path::Path,
};

pub use restore::Restored;
use tempfile::NamedTempFile;
use unnamed::Unnamed;

use crate::{Result, Vault, VaultError, database, folder::Presence, keys::KeyFile};

const MARK: &[u8; 16] = b"Carrel backup 1\n";
const MAX_KEYS_BYTES: u64 = 1 << 16;

impl Vault {
    /// Work goes on meanwhile. Only an earlier backup of this vault is replaced, and only once the
    /// new one is whole.
    pub fn back_up(&self, path: &Path) -> Result<()> {
        let (folder, keys) = self.hold_keys()?;
        let portable = keys.portable()?;
        // Through a link, to the file that is meant.
        let path =
            path.canonicalize().or_else(|_| std::path::absolute(path)).map_err(unwritable)?;
        let beside = path.with_file_name("").canonicalize().map_err(unwritable)?;
        if beside == folder.path.canonicalize()? {
            return Err(unwritable(io::Error::other("it must lie outside the data folder")));
        }
        check_may_replace(&path, &keys)?;
        let _keeps_the_key_from_changing = Presence::new(&folder)?;
        let is_shared = database::is_shared(&self.db())?;
        let master = self.master().clone();
        let own = is_shared.then(|| database::open(folder.path, &master)).transpose()?;
        drop(folder);

        // SQLite opens only a file that has a name, and one that has lost its name can't get
        // another. So the copy is made in one file, and moved to a second.
        let scratch = NamedTempFile::with_prefix_in(".carrel-", &beside).map_err(unwritable)?;
        let (mut copy, name) = scratch.into_parts();
        let unname = || drop(fs::remove_file(&name));
        match own {
            Some(db) => database::copy(&db, &name, &master, unname),
            None => database::copy(&self.db(), &name, &master, unname),
        }?;

        let tail = [&portable[..], &(portable.len() as u64).to_le_bytes(), MARK].concat();
        let mut backup = Unnamed::new(&path).map_err(unwritable)?;
        io::copy(&mut copy, &mut backup.file).map_err(unwritable)?;
        backup.file.write_all(&tail).and_then(|()| backup.finish()).map_err(unwritable)
    }
}

fn check_may_replace(path: &Path, keys: &KeyFile) -> Result<()> {
    match path.metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        Err(error) => return Err(unwritable(error)),
        Ok(file) if !file.is_file() => return Err(VaultError::NotABackup),
        Ok(file) if file.len() == 0 => return Ok(()),
        Ok(_) => {}
    }
    let (_, theirs) =
        split(&mut File::open(path).map_err(unwritable)?).ok_or(VaultError::NotABackup)?;
    let is_own = KeyFile::parse(&theirs).is_ok_and(|theirs| theirs.is_of_same_vault(keys));
    if is_own { Ok(()) } else { Err(VaultError::OthersBackup) }
}

fn unwritable(error: io::Error) -> VaultError {
    match error.kind() {
        io::ErrorKind::StorageFull => VaultError::DiskFull,
        _ => VaultError::BackupIo("written", error),
    }
}

/// The length of the database, and the key file.
fn split(backup: &mut File) -> Option<(u64, Vec<u8>)> {
    let (mut length, mut mark) = ([0; 8], [0; 16]);
    let keys_end = backup.seek(SeekFrom::End(-24)).ok()?;
    backup.read_exact(&mut length).and_then(|()| backup.read_exact(&mut mark)).ok()?;
    let length =
        Some(u64::from_le_bytes(length)).filter(|&it| it <= MAX_KEYS_BYTES && mark == *MARK)?;
    let start =
        backup.seek(SeekFrom::Start(keys_end.checked_sub(length)?)).ok().filter(|&it| it > 0)?;
    let mut keys = vec![0; length as usize];
    backup.read_exact(&mut keys).ok()?;
    Some((start, keys))
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;
    use crate::{documents::tests::document, vault::tests::new_vault};

    #[test]
    fn a_cut_or_changed_backup_restores_whole_or_leaves_the_folder_empty() {
        let ((folder, vault, code), disk) = (new_vault(), TempDir::new().unwrap());
        let stored = vault.add_document(&document("zanzibar.txt", &["about zanzibar"])).unwrap();
        let path = disk.path().join("backup");
        vault.back_up(&path).unwrap();
        let sound = fs::read(&path).unwrap();
        assert!(!sound.windows(7).any(|bytes| bytes == b"anzibar" || bytes == b"SQLite "));
        assert!(vault.back_up(&folder.path().join("vault.db")).is_err());

        let (mut random, empty) = (fastrand::Rng::with_seed(3), TempDir::new().unwrap());
        let database_bytes = split(&mut File::open(&path).unwrap()).unwrap().0 as usize;
        for round in 0..60 {
            let (mut bytes, at) = (sound.clone(), random.usize(..database_bytes));
            match round % 3 {
                0 => bytes.truncate(at),
                1 => bytes[at] ^= 1 << random.u8(..8),
                _ => drop(bytes.drain(at / 4096 * 4096..database_bytes)),
            }
            fs::write(&path, bytes).unwrap();
            let restored = Vault::restore(&path, empty.path(), &code);
            assert!(
                matches!(restored, Err(VaultError::BadBackup)),
                "{round} at {at}: {restored:?}"
            );
            assert_eq!(Vault::slots(empty.path()).unwrap(), None);
        }
        fs::write(&path, sound).unwrap();
        assert!(matches!(
            Vault::restore(&path, empty.path(), "a guess"),
            Err(VaultError::WrongSecret)
        ));
        let (restored, _) = Vault::restore(&path, empty.path(), &code).unwrap();
        assert_eq!(restored.documents().unwrap(), [stored]);
    }

    #[test]
    fn only_an_empty_file_or_this_vaults_own_backup_is_replaced() {
        let ((_mine, vault, _), (_theirs, other, _)) = (new_vault(), new_vault());
        let disk = TempDir::new().unwrap();
        let [pdf, backup] = ["lease.pdf", "backup"].map(|name| disk.path().join(name));
        fs::write(&pdf, "%PDF-1.7 and so on, at some length").and(fs::write(&backup, "")).unwrap();

        assert!(matches!(vault.back_up(&pdf), Err(VaultError::NotABackup)));
        assert!(matches!(vault.back_up(disk.path()), Err(VaultError::NotABackup)));
        vault.back_up(&backup).and(vault.back_up(&backup)).unwrap();
        let before = fs::read(&backup).unwrap();
        assert!(matches!(other.back_up(&backup), Err(VaultError::OthersBackup)));

        assert!(
            fs::read(&backup).unwrap() == before && fs::read(&pdf).unwrap().starts_with(b"%PDF")
        );
        assert_eq!(disk.path().read_dir().unwrap().count(), 2);
    }
}
