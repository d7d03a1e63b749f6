//! Making and opening a vault.

use std::{
    fs::{DirBuilder, File},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use rusqlite::Connection;

use crate::{
    Protection, RecoveryCode, Result, Unlock, VaultError, database,
    keys::{Key, KeyFile},
};

/// An open vault. Several processes may have the same one open.
pub struct Vault {
    /// `None` for a vault in memory.
    folder: Option<PathBuf>,
    master: Key,
    db: Mutex<Connection>,
}

/// The ways to open a vault, besides its recovery code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Slots {
    pub keychain: bool,
    pub passphrase: bool,
}

impl Vault {
    /// How the vault in `folder` can be opened, or `None` if there is none.
    pub fn slots(folder: &Path) -> Result<Option<Slots>> {
        Ok(read_keys(folder)?.as_ref().map(KeyFile::slots))
    }

    pub fn create(folder: &Path, protection: Protection) -> Result<(Self, RecoveryCode)> {
        let _lock = lock(folder)?;
        if read_keys(folder)?.is_some() {
            return Err(VaultError::Exists);
        }
        let master = Key::random()?;
        let (keys, code) = KeyFile::new(&master, protection)?;
        // The keys go first: a crash in between leaves a vault that opens, and is empty.
        keys.write(folder)?;
        Ok((Self::with_key(folder, master)?, code))
    }

    pub fn open(folder: &Path, unlock: Unlock) -> Result<Self> {
        let master = read_keys(folder)?.ok_or(VaultError::Missing)?.unlock(unlock)?;
        let _lock = lock(folder)?;
        Self::with_key(folder, master)
    }

    /// A vault that touches no file, and ends with the process.
    pub fn in_memory() -> Result<Self> {
        let master = Key::random()?;
        let db = Mutex::new(database::prepare(Connection::open_in_memory()?, &master)?);
        Ok(Self { folder: None, master, db })
    }

    /// Adds a passphrase, or replaces the old one. The other slots stay as they are.
    pub fn set_passphrase(&self, passphrase: &str) -> Result<()> {
        let folder = self.folder().ok_or(VaultError::Missing)?;
        let _lock = lock(folder)?;
        let mut keys = read_keys(folder)?.ok_or(VaultError::KeysMissing)?;
        keys.set_passphrase(&self.master, passphrase)?;
        keys.write(folder)
    }

    /// Fails unless `secret` is the passphrase or the recovery code.
    pub fn confirm(&self, secret: &str) -> Result<()> {
        let folder = self.folder().ok_or(VaultError::Missing)?;
        read_keys(folder)?.ok_or(VaultError::KeysMissing)?.unlock(Unlock::Secret(secret)).map(drop)
    }

    /// Makes the passphrase the way in. While the keychain has a slot, a lock would open by itself.
    pub fn leave_keychain(&self) -> Result<()> {
        let folder = self.folder().ok_or(VaultError::Missing)?;
        let _lock = lock(folder)?;
        read_keys(folder)?.ok_or(VaultError::KeysMissing)?.leave_keychain(folder)
    }

    /// `None` for a vault in memory.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// Ends a deletion, so that neither the log nor the cache keeps what was deleted.
    pub(crate) fn purge(&self) -> Result<()> {
        self.sweep_cache()?;
        database::purge(&self.db())
    }

    pub(crate) fn master(&self) -> &Key {
        &self.master
    }

    pub(crate) fn with_key(folder: &Path, master: Key) -> Result<Self> {
        let db = Mutex::new(database::open(folder, &master)?);
        Ok(Self { folder: Some(folder.to_owned()), master, db })
    }

    /// A panic elsewhere rolled its transaction back, so the connection is still sound.
    pub(crate) fn db(&self) -> MutexGuard<'_, Connection> {
        self.db.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl std::fmt::Debug for Vault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Vault").finish_non_exhaustive()
    }
}

/// A database without keys is an error, so that no new key is ever made over it.
pub(crate) fn read_keys(folder: &Path) -> Result<Option<KeyFile>> {
    let has_database = folder.join(database::NAME).exists();
    match KeyFile::read(folder)? {
        None if has_database => Err(VaultError::KeysMissing),
        keys => Ok(keys),
    }
}

/// Makes the data folder, for its owner's eyes only, unless it is there.
pub fn create_folder(folder: &Path) -> Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    Ok(builder.recursive(true).create(folder)?)
}

/// Keeps two processes from making, migrating or rekeying the vault at once.
pub(crate) fn lock(folder: &Path) -> Result<File> {
    create_folder(folder)?;
    let file = File::create(folder.join("keys.lock"))?;
    file.lock()?;
    Ok(file)
}

#[cfg(test)]
pub(crate) mod tests {
    use std::fs;

    use tempfile::TempDir;

    use super::*;

    pub const PASSPHRASE: &str = "caf\u{e9} au lait";

    pub fn new_vault() -> (TempDir, Vault, String) {
        let folder = TempDir::new().unwrap();
        let (vault, code) =
            Vault::create(folder.path(), Protection::Passphrase(PASSPHRASE)).unwrap();
        (folder, vault, code.reveal())
    }

    fn open(folder: &TempDir, secret: &str) -> Result<Vault> {
        Vault::open(folder.path(), Unlock::Secret(secret))
    }

    #[test]
    fn the_passphrase_and_the_code_open_it_however_they_are_typed() {
        let (folder, vault, code) = new_vault();
        let chat = vault.create_chat(&[]).unwrap();
        let by_hand =
            code.to_lowercase().replace('-', " \u{2013} ").replace('0', "o").replace('1', "l");

        for secret in [PASSPHRASE, "cafe\u{301} au lait", &code, &by_hand] {
            assert_eq!(open(&folder, secret).unwrap().chats().unwrap()[0].id, chat);
        }
        for secret in ["", "cafe au lait", "0000-0000-0000-0000-0000-0000-0000-0000"] {
            assert!(matches!(open(&folder, secret), Err(VaultError::WrongSecret)));
        }
    }

    #[test]
    fn a_new_passphrase_ends_the_old_one_and_keeps_the_code() {
        let (folder, vault, code) = new_vault();
        assert!(matches!(vault.set_passphrase("short"), Err(VaultError::ShortPassphrase(8))));
        vault.set_passphrase("another passphrase").unwrap();

        assert!(matches!(open(&folder, PASSPHRASE), Err(VaultError::WrongSecret)));
        assert!(open(&folder, "another passphrase").is_ok() && open(&folder, &code).is_ok());
    }

    #[test]
    fn no_new_key_is_made_over_an_existing_vault() {
        let (folder, _, _) = new_vault();
        let create = || Vault::create(folder.path(), Protection::Passphrase(PASSPHRASE));
        assert!(matches!(create(), Err(VaultError::Exists)));

        fs::remove_file(folder.path().join("keys")).unwrap();
        assert!(matches!(create(), Err(VaultError::KeysMissing)));
    }

    #[test]
    fn another_vaults_keys_are_named_as_the_cause() {
        let ((folder, _, _), (other, _, code)) = (new_vault(), new_vault());
        fs::copy(other.path().join("keys"), folder.path().join("keys")).unwrap();
        assert!(matches!(open(&folder, &code), Err(VaultError::Damaged)));
    }

    #[test]
    fn a_vault_from_a_later_version_is_refused() {
        let (folder, vault, code) = new_vault();
        vault.db().execute_batch("PRAGMA user_version = 999").unwrap();
        assert!(matches!(open(&folder, &code), Err(VaultError::TooNew)));

        fs::write(folder.path().join("keys"), r#"{"version": 2, "slots": []}"#).unwrap();
        assert!(matches!(open(&folder, &code), Err(VaultError::TooNew)));
    }

    #[test]
    fn a_damaged_key_file_gives_an_error_or_the_right_vault() {
        let (folder, vault, code) = new_vault();
        let chat = vault.create_chat(&[]).unwrap();
        let path = folder.path().join("keys");
        // Without the passphrase slot, so that no attempt pays for Argon2.
        let mut keys: serde_json::Value =
            serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        keys["passphrase"].take();
        let sound = serde_json::to_vec(&keys).unwrap();

        let (mut random, mut refused) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..300 {
            let mut bytes = sound.clone();
            let at = random.usize(..bytes.len());
            if random.bool() {
                bytes[at] ^= 1 << random.u8(..8)
            } else {
                bytes.truncate(at)
            }
            fs::write(&path, bytes).unwrap();
            match open(&folder, &code) {
                Ok(vault) => assert_eq!(vault.chats().unwrap()[0].id, chat),
                Err(_) => refused += 1,
            }
        }
        assert!(refused > 250, "{refused}");
    }
}
