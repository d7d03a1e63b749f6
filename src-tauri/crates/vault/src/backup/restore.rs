//! The way back from damage, or onto another computer. Nothing that was there is ever deleted.

use std::{
    fs::File,
    io::{self, Read, Seek},
    path::{Path, PathBuf},
};

use super::split;
use crate::{
    Result, Unlock, Vault, VaultError, database,
    folder::{Held, Presence},
    keys::{self, Key, KeyFile},
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Restored {
    /// Whether only the key file was needed, so that all that is newer than the backup is kept.
    pub keys_only: bool,
    /// The folder that the damaged files were moved to.
    pub set_aside: Option<PathBuf>,
}

impl Vault {
    /// Takes from a backup what `folder` lacks: only the key file, if that opens the database
    /// there, or else everything. Every page is checked before anything is put in place.
    pub fn restore(path: &Path, folder: &Path, secret: &str) -> Result<(Self, Restored)> {
        let mut backup = File::open(path).map_err(|error| VaultError::BackupIo("read", error))?;
        let (database_bytes, keys) = split(&mut backup).ok_or(VaultError::BadBackup)?;
        let keys = KeyFile::parse(&keys).map_err(as_bad_backup)?;
        let master = keys.unlock(Unlock::Secret(secret)).map_err(as_bad_backup)?;

        let folder = Held::new(folder)?;
        let keys_only = database::is_sound(folder.path, &master)?;
        if may_be_sound(&folder, secret, &keys, keys_only)? {
            return Err(VaultError::Occupied);
        }
        Presence::new(&folder)?.ensure_alone(&folder)?;

        let set_aside = if keys_only {
            let set_aside = folder.set_aside(&[keys::NAME])?;
            keys.write(folder.path)?;
            set_aside
        } else {
            let new = folder.begin_replacing()?;
            backup.rewind()?;
            let mut copy = File::create(new.path.join(database::NAME))?;
            io::copy(&mut backup.take(database_bytes), &mut copy)?;
            drop(copy);
            prepare(&new.path, &master).map_err(as_bad_backup)?;
            let set_aside = folder.set_vault_aside()?;
            new.commit(&keys)?;
            set_aside
        };
        Ok((Self::with_key(&folder, master)?, Restored { keys_only, set_aside }))
    }

    /// Moves a damaged vault's files to a folder beside them, so that a new vault can be made.
    pub fn set_aside(folder: &Path) -> Result<Option<PathBuf>> {
        let folder = Held::new(folder)?;
        Presence::new(&folder)?.ensure_alone(&folder)?;
        folder.set_vault_aside()
    }

    /// Reads every page, and the key file.
    pub fn is_sound(&self) -> Result<bool> {
        match self.hold_keys() {
            Ok((folder, keys)) => {
                Ok(keys.is_intact() != Some(false)
                    && database::is_sound(folder.path, &self.master())?)
            }
            Err(error) if error.is_damage() => Ok(false),
            Err(error) => Err(error),
        }
    }
}

/// False only if the vault in `folder` is absent, or is shown to be damaged. `backup_fits` tells
/// whether the backup's master key opens its database.
fn may_be_sound(folder: &Held, secret: &str, backup: &KeyFile, backup_fits: bool) -> Result<bool> {
    let own = match folder.keys() {
        Ok(Some(own)) if own.is_intact() != Some(false) => own,
        Err(error) if !error.is_damage() => return Err(error),
        _ => return Ok(false),
    };
    match own.unlock(Unlock::Secret(secret)).or_else(|_| own.unlock(Unlock::Keychain)) {
        Ok(master) => database::is_sound(folder.path, &master),
        // Its passphrase may just have been changed. With no checksum to say so, nothing is lost
        // by taking the key file that is known to fit.
        Err(_) if own.has_same_master(backup) => Ok(backup_fits && own.is_intact().is_some()),
        Err(_) => Ok(!backup_fits),
    }
}

/// The snapshots' pieces are in no backup.
fn prepare(folder: &Path, master: &Key) -> Result<()> {
    if !database::is_sound(folder, master)? {
        return Err(VaultError::Damaged);
    }
    let mut db = database::open(folder, master)?;
    db.execute_batch("DELETE FROM snapshots")?;
    database::empty_log(&mut db).map(drop)
}

fn as_bad_backup(error: VaultError) -> VaultError {
    match error {
        VaultError::Database(_) => VaultError::BadBackup,
        error if error.is_damage() => VaultError::BadBackup,
        error => error,
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use tempfile::TempDir;

    use super::*;
    use crate::{documents::tests::document, vault::tests::new_vault};

    /// Backs up a vault of one document, adds another, lets `spoil` at its folder, and restores.
    /// Gives how many documents there are then.
    fn documents_after(change: impl Fn(&Vault), spoil: impl Fn(&Path)) -> Result<usize> {
        let ((folder, vault, code), disk) = (new_vault(), TempDir::new().unwrap());
        let backup = disk.path().join("backup");
        vault.add_document(&document("older", &["older"])).and(vault.back_up(&backup)).unwrap();
        vault.add_document(&document("newer", &["newer"])).unwrap();
        change(&vault);
        drop(vault);
        spoil(folder.path());
        let before = ["keys", "vault.db"].map(|name| (name, fs::read(folder.path().join(name))));

        let (vault, Restored { keys_only, set_aside }) =
            Vault::restore(&backup, folder.path(), &code)?;
        for (name, bytes) in &before[..if keys_only { 1 } else { 2 }] {
            let kept = set_aside.as_ref().and_then(|aside| fs::read(aside.join(name)).ok());
            assert!(kept.as_ref() == bytes.as_ref().ok(), "{name} was not kept");
        }
        let count = vault.documents()?.len();
        assert_eq!(keys_only, count == 2);
        Ok(count)
    }

    fn edit(path: PathBuf, change: impl Fn(&mut Vec<u8>)) {
        let mut bytes = fs::read(&path).unwrap();
        change(&mut bytes);
        fs::write(path, bytes).unwrap();
    }

    fn change_recovery_slot(keys: &mut Vec<u8>) {
        let mut json: serde_json::Value = serde_json::from_slice(keys).unwrap();
        json["recovery"]["nonce"] = "00".repeat(12).into();
        *keys = json.to_string().into();
    }

    #[test]
    fn a_lost_or_damaged_key_file_is_put_back_and_the_newer_data_stays() {
        let spoils: [&dyn Fn(&Path); 3] = [
            &|folder| fs::remove_file(folder.join("keys")).unwrap(),
            &|folder| edit(folder.join("keys"), |bytes| bytes.truncate(40)),
            &|folder| edit(folder.join("keys"), change_recovery_slot),
        ];
        for spoil in spoils {
            assert_eq!(documents_after(|_| (), spoil).unwrap(), 2);
        }
    }

    #[test]
    fn a_lost_or_damaged_database_is_set_aside_and_replaced() {
        let spoils: [&dyn Fn(&Path); 4] = [
            &|folder| fs::remove_file(folder.join("vault.db")).unwrap(),
            &|folder| edit(folder.join("vault.db"), Vec::clear),
            &|folder| edit(folder.join("vault.db"), |bytes| bytes.truncate(3 * 4096)),
            &|folder| edit(folder.join("vault.db"), |bytes| *bytes.last_mut().unwrap() ^= 1),
        ];
        for spoil in spoils {
            let renew = |vault: &Vault| drop(vault.renew_recovery_code().unwrap());
            assert_eq!(documents_after(renew, spoil).unwrap(), 1);
        }
    }

    #[test]
    fn a_sound_vault_is_never_replaced_nor_opened_by_a_code_that_was_ended() {
        let changes: [&dyn Fn(&Vault); 3] =
            [&|_| (), &|vault| drop(vault.renew_recovery_code().unwrap()), &|vault| {
                drop(vault.change_master_key(Some("another passphrase")).unwrap())
            }];
        for change in changes {
            assert!(matches!(documents_after(change, |_| ()), Err(VaultError::Occupied)));
        }
    }
}
