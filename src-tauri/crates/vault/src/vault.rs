//! Making and opening a vault.

use std::{
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use rusqlite::Connection;

use crate::{
    Protection, RecoveryCode, Result, Unlock, VaultError, database,
    folder::{Held, Presence},
    keys::{Key, KeyFile},
    reserve,
};

/// An open vault. Several processes may have the same one open.
pub struct Vault {
    /// `None` for a vault in memory.
    folder: Option<PathBuf>,
    master: Mutex<Key>,
    db: Mutex<Connection>,
    /// Dropped after `db`.
    pub(crate) presence: Option<Presence>,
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
        if !folder.exists() {
            return Ok(None);
        }
        Ok(Held::new(folder)?.keys()?.as_ref().map(KeyFile::slots))
    }

    pub fn create(folder: &Path, protection: Protection) -> Result<(Self, RecoveryCode)> {
        let folder = Held::new(folder)?;
        if folder.keys()?.is_some() {
            return Err(VaultError::Exists);
        }
        let master = Key::random()?;
        let (keys, code) = KeyFile::new(&master, protection)?;
        let new = folder.begin_replacing()?;
        let mut db = database::create(Connection::open(new.path.join(database::NAME))?, &master)?;
        database::empty_log(&mut db)?;
        drop(db);
        new.commit(&keys)?;
        Ok((Self::with_key(&folder, master)?, code))
    }

    pub fn open(folder: &Path, unlock: Unlock) -> Result<Self> {
        let folder = Held::new(folder)?;
        let master = folder.keys()?.ok_or(VaultError::Missing)?.unlock(unlock)?;
        Self::with_key(&folder, master)
    }

    /// A vault that touches no file, and ends with the process.
    pub fn in_memory() -> Result<Self> {
        let master = Key::random()?;
        let db = database::create(Connection::open_in_memory()?, &master)?;
        Ok(Self { folder: None, master: master.into(), db: db.into(), presence: None })
    }

    /// `None` for a vault in memory.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    pub(crate) fn master(&self) -> MutexGuard<'_, Key> {
        self.master.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The data folder and its key file, which no one else changes meanwhile.
    pub(crate) fn hold_keys(&self) -> Result<(Held<'_>, KeyFile)> {
        let folder = Held::new(self.folder().ok_or(VaultError::Missing)?)?;
        let keys = folder.keys()?.ok_or(VaultError::KeysMissing)?;
        Ok((folder, keys))
    }

    pub(crate) fn with_key(folder: &Held, master: Key) -> Result<Self> {
        let (presence, db) = (Presence::new(folder)?, database::open(folder.path, &master)?);
        reserve::keep(folder.path);
        Ok(Self {
            folder: Some(folder.path.to_owned()),
            master: master.into(),
            db: db.into(),
            presence: Some(presence),
        })
    }

    /// For reading beside `db`. `None` in memory, or while the database can't be shared.
    pub(crate) fn second_connection(&self, db: &Connection) -> Option<Connection> {
        let folder = self.folder.as_ref().filter(|_| database::is_shared(db).unwrap_or(false))?;
        database::connect(folder, &self.master(), "").ok()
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

    pub fn open(folder: &TempDir, secret: &str) -> Result<Vault> {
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
    fn a_database_that_is_missing_empty_or_blank_is_damage_and_is_left_as_it_is() {
        let (folder, vault, code) = new_vault();
        let path = folder.path().join(database::NAME);
        vault.db().execute_batch("PRAGMA user_version = 0").unwrap();
        drop(vault);
        assert!(matches!(open(&folder, &code), Err(VaultError::DatabaseLost)));

        fs::write(&path, "").unwrap();
        assert!(matches!(open(&folder, &code), Err(VaultError::DatabaseLost)));
        assert!(fs::read(&path).unwrap().is_empty());

        fs::remove_file(&path).unwrap();
        assert!(matches!(Vault::slots(folder.path()), Err(VaultError::DatabaseLost)));
        assert!(matches!(open(&folder, &code), Err(VaultError::DatabaseLost)) && !path.exists());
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
        assert!(refused > 200, "{refused}");
    }
}
