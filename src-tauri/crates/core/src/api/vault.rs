//! The vault's state.

use serde::Serialize;
use specta::Type;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(tag = "state", rename_all = "lowercase")]
pub enum VaultState {
    /// There is no vault yet. With no keychain, making one takes a passphrase.
    Missing {
        keychain: bool,
    },
    /// It takes the recovery code, or the passphrase if it has one.
    Locked {
        passphrase: bool,
    },
    Open,
    /// It is open, but a temporary chat has taken its place.
    Temporary,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Restored {
    /// Whether only the key file was needed, so that all that is newer than the backup is kept.
    pub keys_only: bool,
    /// The name of the folder, in the data folder, that the damaged files were moved to.
    pub set_aside: Option<String>,
    /// All of that, in sentences.
    pub outcome: String,
}
