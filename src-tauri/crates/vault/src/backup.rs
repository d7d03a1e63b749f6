//! A whole vault in one file: a copy of `vault.db`, then `keys`, its length, and a mark.
//!
//! Both parts are as encrypted as they are in the data folder. Snapshots and models are left out.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    path::Path,
};

use rusqlite::Connection;
use tempfile::NamedTempFile;

use crate::{
    Result, Unlock, Vault, VaultError, database,
    keys::KeyFile,
    vault::{lock, read_keys},
};

const MARK: &[u8; 16] = b"Carrel backup 1\n";
const MAX_KEYS_BYTES: u64 = 1 << 16;

impl Vault {
    /// Work goes on meanwhile. A file at `path` is replaced only once the new one is whole.
    pub fn back_up(&self, path: &Path) -> Result<()> {
        let folder = self.folder().ok_or(VaultError::Missing)?;
        let keys = read_keys(folder)?.ok_or(VaultError::KeysMissing)?.portable()?;
        let unwritable = |error: io::Error| match error.kind() {
            io::ErrorKind::StorageFull => VaultError::DiskFull,
            _ => VaultError::BackupIo("written", error),
        };
        let path = std::path::absolute(path).map_err(unwritable)?;
        let beside = path.with_file_name("").canonicalize().map_err(unwritable)?;
        if beside == folder.canonicalize()? {
            return Err(unwritable(io::Error::other("it must lie outside the data folder")));
        }
        let mut file = NamedTempFile::with_prefix_in(".carrel-", beside).map_err(unwritable)?;

        let copy = |db: &Connection| {
            db.execute("VACUUM INTO CAST(? AS TEXT)", [crate::paths::to_bytes(file.path())])
        };
        let is_shared = database::is_shared(&self.db())?;
        if is_shared { copy(&database::open(folder, self.master())?) } else { copy(&self.db()) }?;

        let tail = [&keys[..], &(keys.len() as u64).to_le_bytes(), MARK].concat();
        let finished = file
            .seek(SeekFrom::End(0))
            .and_then(|_| file.write_all(&tail))
            .and_then(|()| file.as_file().sync_all());
        finished.and_then(|()| Ok(file.persist(&path).map(drop)?)).map_err(unwritable)
    }

    /// Fills a folder that has no vault. Every page is checked before anything is put in place.
    pub fn restore(path: &Path, folder: &Path, secret: &str) -> Result<Self> {
        let held = lock(folder)?;
        if !matches!(read_keys(folder), Ok(None)) {
            return Err(VaultError::Occupied);
        }
        let mut backup = File::open(path).map_err(|error| VaultError::BackupIo("read", error))?;
        let (database_bytes, keys) = split(&mut backup).ok_or(VaultError::BadBackup)?;
        let keys = KeyFile::parse(&keys).map_err(as_bad_backup)?;
        let master = keys.unlock(Unlock::Secret(secret)).map_err(as_bad_backup)?;

        let work = tempfile::TempDir::with_prefix_in(".restore-", folder)?;
        let copy = work.path().join(database::NAME);
        let mut file = File::create(&copy)?;
        backup.rewind()?;
        io::copy(&mut backup.take(database_bytes), &mut file)?;
        file.sync_all()?;
        drop(file);
        check(&copy, &master).map_err(as_bad_backup)?;

        // The keys go last: a crash in between gives an error, and not a vault that looks empty.
        std::fs::rename(&copy, folder.join(database::NAME))?;
        keys.write(folder)?;
        let vault = Self::with_key(folder, master);
        drop(held);
        vault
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

fn check(copy: &Path, master: &crate::keys::Key) -> Result<()> {
    let db = database::prepare(Connection::open(copy)?, master)?;
    if db.prepare("PRAGMA cipher_integrity_check")?.exists([])? {
        return Err(VaultError::Damaged);
    }
    db.execute_batch("DELETE FROM snapshots")?;
    database::purge(&db)
}

fn as_bad_backup(error: VaultError) -> VaultError {
    match error {
        VaultError::Damaged | VaultError::KeysDamaged | VaultError::Database(_) => {
            VaultError::BadBackup
        }
        error => error,
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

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
        assert!(matches!(Vault::restore(&path, folder.path(), &code), Err(VaultError::Occupied)));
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
        assert_eq!(
            Vault::restore(&path, empty.path(), &code).unwrap().documents().unwrap(),
            [stored]
        );
    }
}
