//! The recovery code: 160 random bits, written so that it survives being copied by hand.

use std::{fmt, sync::LazyLock};

use data_encoding::{Encoding, Specification};
use zeroize::Zeroizing;

use super::{Key, key::random};
use crate::Result;

/// Crockford's base 32, which reads O as 0, and I and L as 1.
static ALPHABET: LazyLock<Encoding> = LazyLock::new(|| {
    let mut specification = Specification::new();
    specification.symbols.push_str("0123456789ABCDEFGHJKMNPQRSTVWXYZ");
    specification.translate.from.push_str("OIL");
    specification.translate.to.push_str("011");
    specification.encoding().expect("the alphabet has 32 distinct symbols")
});

pub struct RecoveryCode(Zeroizing<[u8; 20]>);

impl RecoveryCode {
    pub(super) fn random() -> Result<Self> {
        Ok(Self(Zeroizing::new(random()?)))
    }

    /// Ignores case, spaces and dashes of any kind.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let symbols = text.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_uppercase());
        let symbols = Zeroizing::new(symbols.collect::<String>());
        Self::from_bytes(&Zeroizing::new(ALPHABET.decode(symbols.as_bytes()).ok()?))
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        Some(Self(Zeroizing::new(bytes.try_into().ok()?)))
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &*self.0
    }

    /// Whether `text` is this code, however it was typed.
    pub fn is(&self, text: &str) -> bool {
        Self::parse(text).is_some_and(|other| other.0 == self.0)
    }

    pub(super) fn key(&self) -> Key {
        Key::derive(&*self.0, "carrel recovery slot")
    }

    /// The code for its owner to write down, in groups of four.
    pub fn reveal(&self) -> String {
        let symbols = Zeroizing::new(ALPHABET.encode(&*self.0));
        (0..symbols.len()).step_by(4).map(|at| &symbols[at..at + 4]).collect::<Vec<_>>().join("-")
    }
}

impl fmt::Debug for RecoveryCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("RecoveryCode")
    }
}
