//! The master key, and the slots that each wrap it under one secret.

mod file;
mod key;
mod keychain;
mod recovery;
mod slots;

pub(crate) use file::{KeyFile, NAME};
pub(crate) use key::{Key, random, random_id};
pub use keychain::{keychain_available, try_keychain};
pub use recovery::RecoveryCode;
pub use slots::SHORTEST_PASSPHRASE;

/// What guards a new vault, besides its recovery code.
#[derive(Clone, Copy)]
pub enum Protection<'a> {
    Keychain,
    Passphrase(&'a str),
}

/// A way to open a vault.
#[derive(Clone, Copy)]
pub enum Unlock<'a> {
    Keychain,
    /// The passphrase or the recovery code.
    Secret(&'a str),
}

impl std::fmt::Debug for Protection<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Protection")
    }
}

impl std::fmt::Debug for Unlock<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Unlock")
    }
}
