//! The `keys` file: JSON that holds the master key, wrapped once for each slot.

use std::{fs, io::Write, path::Path};

use data_encoding::HEXLOWER;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{
    Key, Protection, RecoveryCode, Unlock, keychain, random_id,
    slots::{PassphraseSlot, Wrapped},
};
use crate::{Result, Slots, VaultError, folder};

pub(crate) const NAME: &str = "keys";
const VERSION: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct KeyFile {
    version: u32,
    /// Names the vault and its keychain entry, and ties each wrapped key to this file.
    id: String,
    /// How often the master key has been changed.
    #[serde(default)]
    generation: u32,
    keychain: Option<Wrapped>,
    passphrase: Option<PassphraseSlot>,
    recovery: Wrapped,
    /// The recovery code under the master key, until its owner has saved it.
    owed: Option<Wrapped>,
    /// Of the slots. It tells a damaged file from a wrong passphrase, and guards against no attack.
    checksum: Option<String>,
}

impl KeyFile {
    pub fn new(master: &Key, protection: Protection) -> Result<(Self, RecoveryCode)> {
        let (mut file, code) = Self::with_code(random_id()?, 0, master)?;
        match protection {
            Protection::Keychain => {
                let key = Key::random()?;
                keychain::store(&file.id, &key)?;
                file.keychain = Some(Wrapped::new(master.bytes(), &key, &file.id)?);
            }
            Protection::Passphrase(passphrase) => file.set_passphrase(master, passphrase)?,
        }
        Ok((file, code))
    }

    /// The same ways in, but for a new recovery code. The keychain keeps its entry, which no backup
    /// holds, so that a crash can't leave it fitting neither file.
    pub fn for_new_master(
        &self,
        master: &Key,
        passphrase: Option<&str>,
    ) -> Result<(Self, RecoveryCode)> {
        let generation = self.generation.wrapping_add(1);
        let (mut file, code) = Self::with_code(self.id.clone(), generation, master)?;
        match passphrase {
            Some(text) if self.open_with_code(text).is_some() => {
                return Err(VaultError::CodeAsPassphrase);
            }
            Some(passphrase) => file.set_passphrase(master, passphrase)?,
            None if self.passphrase.is_some() => return Err(VaultError::PassphraseForNewKey),
            None => {}
        }
        match self.keychain.as_ref().map(|_| keychain::fetch(&self.id)) {
            Some(Ok(key)) => file.keychain = Some(Wrapped::new(master.bytes(), &key, &self.id)?),
            Some(Err(error)) if passphrase.is_none() => return Err(error),
            _ => {}
        }
        Ok((file, code))
    }

    fn with_code(id: String, generation: u32, master: &Key) -> Result<(Self, RecoveryCode)> {
        let code = RecoveryCode::random()?;
        let file = Self {
            version: VERSION,
            generation,
            keychain: None,
            passphrase: None,
            recovery: Wrapped::new(master.bytes(), &code.key(), &id)?,
            owed: Some(Wrapped::new(code.bytes(), &owing_key(master), &id)?),
            checksum: None,
            id,
        };
        Ok((file, code))
    }

    pub fn read(folder: &Path) -> Result<Option<Self>> {
        match fs::read(folder.join(NAME)) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
            json => Self::parse(&json?).map(Some),
        }
    }

    pub fn parse(json: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        if serde_json::from_slice(json).is_ok_and(|Versioned { version }| version > VERSION) {
            return Err(VaultError::TooNew);
        }
        serde_json::from_slice(json).map_err(|_| VaultError::KeysDamaged)
    }

    /// The file for a backup, which must open where this machine's keychain is not.
    pub fn portable(&self) -> Result<Vec<u8>> {
        self.passphrase.as_ref().ok_or(VaultError::NoPassphraseForBackup)?;
        Self { keychain: None, owed: None, ..self.clone() }.to_json()
    }

    /// Replaces the file in one step: a crash leaves the old one or the new one.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let next = folder.join(".keys.next");
        let mut options = fs::File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.write(true).create(true).truncate(true).open(&next)?;
        file.write_all(&self.to_json()?)?;
        file.sync_all()?;
        fs::rename(next, folder.join(NAME))?;
        folder::sync(folder)
    }

    fn to_json(&self) -> Result<Vec<u8>> {
        let file = Self { checksum: Some(self.sum()), ..self.clone() };
        Ok(serde_json::to_vec_pretty(&file).map_err(std::io::Error::from)?)
    }

    fn sum(&self) -> String {
        let slots = (&self.id, self.generation, &self.keychain, &self.passphrase, &self.recovery);
        HEXLOWER.encode(&Sha256::digest(serde_json::json!(slots).to_string())[..8])
    }

    /// Whether it is as it was written. `None` for a file that has no checksum.
    pub fn is_intact(&self) -> Option<bool> {
        self.checksum.as_ref().map(|checksum| *checksum == self.sum())
    }

    pub fn is_of_same_vault(&self, other: &Self) -> bool {
        self.id == other.id
    }

    pub fn has_same_master(&self, other: &Self) -> bool {
        self.is_of_same_vault(other) && self.generation == other.generation
    }

    pub fn slots(&self) -> Slots {
        Slots { keychain: self.keychain.is_some(), passphrase: self.passphrase.is_some() }
    }

    pub fn set_passphrase(&mut self, master: &Key, passphrase: &str) -> Result<()> {
        self.passphrase = Some(PassphraseSlot::new(master, passphrase, &self.id)?);
        Ok(())
    }

    pub fn renew_code(&mut self, master: &Key) -> Result<RecoveryCode> {
        let (new, code) = Self::with_code(self.id.clone(), self.generation, master)?;
        (self.recovery, self.owed) = (new.recovery, new.owed);
        Ok(code)
    }

    pub fn owed_code(&self, master: &Key) -> Option<RecoveryCode> {
        RecoveryCode::from_bytes(&self.owed.as_ref()?.open(&owing_key(master), &self.id)?)
    }

    pub fn settle_code(&mut self) {
        self.owed = None;
    }

    /// Rewrites the file without its keychain slot, and then takes the entry out of the keychain.
    pub fn leave_keychain(mut self, folder: &Path) -> Result<()> {
        if self.passphrase.is_none() {
            return Err(VaultError::NoPassphrase);
        }
        if self.keychain.take().is_some() {
            self.write(folder)?;
            keychain::forget(&self.id);
        }
        Ok(())
    }

    /// A slot that is whole opens, whatever has happened to the others.
    pub fn unlock(&self, unlock: Unlock) -> Result<Key> {
        match unlock {
            Unlock::Keychain => {
                let refused = |why: &str| VaultError::Keychain(why.into());
                let slot =
                    self.keychain.as_ref().ok_or_else(|| refused("this vault doesn't use it"))?;
                let master = slot.open_key(&keychain::fetch(&self.id)?, &self.id);
                master.ok_or_else(|| refused("its key doesn't fit this vault"))
            }
            Unlock::Secret(secret) => {
                let master = match (self.open_with_code(secret), &self.passphrase) {
                    (None, Some(slot)) => slot.open(secret, &self.id)?,
                    (master, _) => master,
                };
                master.ok_or_else(|| match self.is_intact() {
                    Some(false) => VaultError::KeysDamaged,
                    _ => VaultError::WrongSecret,
                })
            }
        }
    }

    fn open_with_code(&self, text: &str) -> Option<Key> {
        self.recovery.open_key(&RecoveryCode::parse(text)?.key(), &self.id)
    }
}

fn owing_key(master: &Key) -> Key {
    Key::derive(master.bytes(), "carrel owed recovery code")
}
