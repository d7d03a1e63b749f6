//! The `keys` file: JSON that holds the master key, wrapped once for each slot.

use std::{fs, io::Write, path::Path};

use aes_gcm::aead::{Aead, Payload};
use argon2::{Algorithm, Argon2, Params, Version};
use data_encoding::HEXLOWER;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use zeroize::Zeroizing;

use super::{Key, Protection, RecoveryCode, Unlock, key::random, keychain, random_id};
use crate::{Result, Slots, VaultError};

const NAME: &str = "keys";
const VERSION: u32 = 1;
const MIN_PASSPHRASE: usize = 8;

#[derive(Serialize, Deserialize)]
pub(crate) struct KeyFile {
    version: u32,
    /// Names the keychain entry, and ties each wrapped key to this file.
    id: String,
    keychain: Option<Wrapped>,
    passphrase: Option<PassphraseSlot>,
    recovery: Wrapped,
}

impl KeyFile {
    pub fn new(master: &Key, protection: Protection) -> Result<(Self, RecoveryCode)> {
        let (id, code) = (random_id()?, RecoveryCode::random()?);
        let recovery = Wrapped::new(master, &code.key(), &id)?;
        let mut file = Self { version: VERSION, id, keychain: None, passphrase: None, recovery };
        match protection {
            Protection::Keychain => {
                let key = Key::random()?;
                keychain::store(&file.id, &key)?;
                file.keychain = Some(Wrapped::new(master, &key, &file.id)?);
            }
            Protection::Passphrase(passphrase) => file.set_passphrase(master, passphrase)?,
        }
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
    pub fn portable(self) -> Result<Vec<u8>> {
        self.passphrase.as_ref().ok_or(VaultError::NoPassphraseForBackup)?;
        Ok(serde_json::to_vec(&Self { keychain: None, ..self }).map_err(std::io::Error::from)?)
    }

    /// Replaces the file in one step: a crash leaves the old one or the new one.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let mut file = tempfile::NamedTempFile::with_prefix_in(".keys-", folder)?;
        file.write_all(&serde_json::to_vec_pretty(self).map_err(std::io::Error::from)?)?;
        file.as_file().sync_all()?;
        file.persist(folder.join(NAME)).map_err(|failure| failure.error)?;
        #[cfg(unix)]
        fs::File::open(folder)?.sync_all()?;
        Ok(())
    }

    pub fn slots(&self) -> Slots {
        Slots { keychain: self.keychain.is_some(), passphrase: self.passphrase.is_some() }
    }

    pub fn set_passphrase(&mut self, master: &Key, passphrase: &str) -> Result<()> {
        if passphrase.chars().count() < MIN_PASSPHRASE {
            return Err(VaultError::ShortPassphrase(MIN_PASSPHRASE));
        }
        let stretch = Stretch::new()?;
        let wrapped = Wrapped::new(master, &stretch.key(passphrase)?, &self.id)?;
        self.passphrase = Some(PassphraseSlot { argon2id: stretch, wrapped });
        Ok(())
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

    pub fn unlock(&self, unlock: Unlock) -> Result<Key> {
        match unlock {
            Unlock::Keychain => {
                let refused = |why: &str| VaultError::Keychain(why.into());
                let slot =
                    self.keychain.as_ref().ok_or_else(|| refused("this vault doesn't use it"))?;
                let master = slot.open(&keychain::fetch(&self.id)?, &self.id);
                master.ok_or_else(|| refused("its key doesn't fit this vault"))
            }
            Unlock::Secret(secret) => {
                let code = RecoveryCode::parse(secret);
                if let Some(master) =
                    code.and_then(|code| self.recovery.open(&code.key(), &self.id))
                {
                    return Ok(master);
                }
                let slot = self.passphrase.as_ref().ok_or(VaultError::WrongSecret)?;
                slot.wrapped
                    .open(&slot.argon2id.key(secret)?, &self.id)
                    .ok_or(VaultError::WrongSecret)
            }
        }
    }
}

/// The master key under AES-256-GCM, in hexadecimal. Each wrapping key wraps once.
#[derive(Serialize, Deserialize)]
struct Wrapped {
    nonce: String,
    key: String,
}

impl Wrapped {
    fn new(master: &Key, wrapping: &Key, id: &str) -> Result<Self> {
        let nonce = random::<12>()?;
        let payload = Payload { msg: master.bytes(), aad: id.as_bytes() };
        let key = wrapping
            .cipher()
            .encrypt(&nonce.into(), payload)
            .expect("32 bytes is within GCM's limit");
        Ok(Self { nonce: HEXLOWER.encode(&nonce), key: HEXLOWER.encode(&key) })
    }

    fn open(&self, wrapping: &Key, id: &str) -> Option<Key> {
        let nonce: [u8; 12] = HEXLOWER.decode(self.nonce.as_bytes()).ok()?.try_into().ok()?;
        let payload =
            Payload { msg: &HEXLOWER.decode(self.key.as_bytes()).ok()?, aad: id.as_bytes() };
        Key::from_bytes(&Zeroizing::new(wrapping.cipher().decrypt(&nonce.into(), payload).ok()?))
    }
}

#[derive(Serialize, Deserialize)]
struct PassphraseSlot {
    argon2id: Stretch,
    wrapped: Wrapped,
}

/// Argon2id's settings, stored so that later versions can raise them.
#[derive(Serialize, Deserialize)]
struct Stretch {
    memory_kib: u32,
    passes: u32,
    lanes: u32,
    salt: String,
}

impl Stretch {
    /// RFC 9106's second recommendation.
    fn new() -> Result<Self> {
        Ok(Self {
            memory_kib: 64 << 10,
            passes: 3,
            lanes: 4,
            salt: HEXLOWER.encode(&random::<16>()?),
        })
    }

    fn key(&self, passphrase: &str) -> Result<Key> {
        // A damaged number must not take all of the machine's memory or time.
        let sane = self.memory_kib <= 2 << 20 && self.passes <= 64 && self.lanes <= 64;
        let params =
            sane.then(|| Params::new(self.memory_kib, self.passes, self.lanes, Some(32)).ok());
        let argon2 = Argon2::new(
            Algorithm::Argon2id,
            Version::V0x13,
            params.flatten().ok_or(VaultError::KeysDamaged)?,
        );
        // Keyboards differ in whether an accented letter is one character or two.
        let passphrase = Zeroizing::new(passphrase.nfc().collect::<String>());
        let mut key = Zeroizing::new([0; 32]);
        let hashed =
            argon2.hash_password_into(passphrase.as_bytes(), self.salt.as_bytes(), &mut *key);
        hashed.ok().and_then(|()| Key::from_bytes(&*key)).ok_or(VaultError::KeysDamaged)
    }
}
