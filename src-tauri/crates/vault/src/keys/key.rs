//! A 256-bit key that can't be printed, and is wiped when dropped.

use aes_gcm::{Aes256Gcm, KeyInit};
use data_encoding::HEXLOWER;
use hkdf::Hkdf;
use sha2::Sha256;
use zeroize::Zeroizing;

use crate::Result;

#[derive(Clone)]
pub(crate) struct Key(Zeroizing<[u8; 32]>);

impl Key {
    pub fn random() -> Result<Self> {
        Ok(Self(Zeroizing::new(random()?)))
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        Some(Self(Zeroizing::new(bytes.try_into().ok()?)))
    }

    /// A key for one `purpose`, from a secret that is already random.
    pub fn derive(secret: &[u8], purpose: &str) -> Self {
        let mut key = Zeroizing::new([0; 32]);
        Hkdf::<Sha256>::new(None, secret)
            .expand(purpose.as_bytes(), &mut *key)
            .expect("32 bytes is within HKDF's limit");
        Self(key)
    }

    pub fn bytes(&self) -> &[u8] {
        &*self.0
    }

    pub fn cipher(&self) -> Aes256Gcm {
        Aes256Gcm::new((&*self.0).into())
    }
}

pub(crate) fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(|error| std::io::Error::other(error.to_string()))?;
    Ok(bytes)
}

/// An id that is short enough to type and tells nothing of what it names.
pub(crate) fn random_id() -> Result<String> {
    Ok(HEXLOWER.encode(&random::<8>()?))
}
