//! A secret under a wrapping key, and the stretching that makes such a key of a passphrase.

use aes_gcm::aead::{Aead, Payload};
use argon2::{Algorithm, Argon2, Params, Version};
use data_encoding::HEXLOWER;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use zeroize::Zeroizing;

use super::{Key, key::random};
use crate::{Result, VaultError};

pub const SHORTEST_PASSPHRASE: usize = 8;

/// A secret under AES-256-GCM with a random nonce, in hexadecimal.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Wrapped {
    nonce: String,
    key: String,
}

impl Wrapped {
    /// `id` is the key file's.
    pub fn new(secret: &[u8], wrapping: &Key, id: &str) -> Result<Self> {
        let nonce = random::<12>()?;
        let payload = Payload { msg: secret, aad: id.as_bytes() };
        let key =
            wrapping.cipher().encrypt(&nonce.into(), payload).expect("a key is within GCM's limit");
        Ok(Self { nonce: HEXLOWER.encode(&nonce), key: HEXLOWER.encode(&key) })
    }

    pub fn open(&self, wrapping: &Key, id: &str) -> Option<Zeroizing<Vec<u8>>> {
        let nonce: [u8; 12] = HEXLOWER.decode(self.nonce.as_bytes()).ok()?.try_into().ok()?;
        let payload =
            Payload { msg: &HEXLOWER.decode(self.key.as_bytes()).ok()?, aad: id.as_bytes() };
        wrapping.cipher().decrypt(&nonce.into(), payload).ok().map(Zeroizing::new)
    }

    pub fn open_key(&self, wrapping: &Key, id: &str) -> Option<Key> {
        Key::from_bytes(&self.open(wrapping, id)?)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct PassphraseSlot {
    argon2id: Stretch,
    wrapped: Wrapped,
}

impl PassphraseSlot {
    pub fn new(master: &Key, passphrase: &str, id: &str) -> Result<Self> {
        if passphrase.chars().count() < SHORTEST_PASSPHRASE {
            return Err(VaultError::ShortPassphrase(SHORTEST_PASSPHRASE));
        }
        let argon2id = Stretch::new()?;
        let wrapped = Wrapped::new(master.bytes(), &argon2id.key(passphrase)?, id)?;
        Ok(Self { argon2id, wrapped })
    }

    pub fn open(&self, passphrase: &str, id: &str) -> Result<Option<Key>> {
        Ok(self.wrapped.open_key(&self.argon2id.key(passphrase)?, id))
    }
}

/// Argon2id's settings, stored so that later versions can raise them.
#[derive(Clone, Serialize, Deserialize)]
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
