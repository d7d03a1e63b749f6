//! An error as the window and the command line get it. Each crate turns its own errors into one.

use std::fmt::Display;

use serde::Serialize;
use specta::Type;

/// An error has a code of its own only where a caller does something about it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    /// The document opens only with a password, and none or a wrong one was given.
    PasswordNeeded,
    /// It takes a passphrase, and the vault has none: to lock, to back up, or because the keychain fails.
    PassphraseNeeded,
    /// The passphrase or recovery code is wrong.
    WrongSecret,
    /// The vault's files are damaged, and a backup is the way back.
    Damaged,
    /// The prompt is longer than the model's context.
    TooLong,
    /// The hub refused to send a model, so the user may want another.
    ModelRefused,
    /// The user stopped the job.
    Stopped,
    Failed,
}

/// `message` says what happened and what to do next.
#[derive(Debug, Clone, PartialEq, Serialize, Type, thiserror::Error)]
#[error("{message}")]
#[serde(rename = "CarrelError")]
pub struct Error {
    pub code: ErrorCode,
    pub message: String,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(code: ErrorCode, message: impl Display) -> Self {
        let mut message = message.to_string();
        if !message.ends_with(['.', '?']) {
            message.push('.');
        }
        Self { code, message }
    }

    pub fn failed(message: impl Display) -> Self {
        Self::new(ErrorCode::Failed, message)
    }

    pub fn stopped() -> Self {
        Self::new(ErrorCode::Stopped, "Stopped")
    }

    /// Puts the name of a file or model in front.
    pub fn about(self, name: &str) -> Self {
        Self { message: format!("{name}: {}", self.message), ..self }
    }
}
