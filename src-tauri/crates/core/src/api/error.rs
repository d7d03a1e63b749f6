//! An error as the window and the command line get it.

use std::fmt::Display;

use carrel_documents::DocumentError;
use carrel_engine::EngineError;
use carrel_models::ModelError;
use carrel_network::RemoteError;
use carrel_vault::VaultError;
use serde::Serialize;
use ts_rs::TS;

/// An error has a code of its own only where a caller does something about it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    /// The document opens only with a password, and none or a wrong one was given.
    PasswordNeeded,
    /// It takes a passphrase, and the vault has none: to lock, to back up, or because the keychain fails.
    PassphraseNeeded,
    /// The passphrase or recovery code is wrong.
    WrongSecret,
    /// The prompt is longer than the model's context.
    TooLong,
    /// The user stopped the job.
    Stopped,
    Failed,
}

/// `message` says what happened and what to do next.
#[derive(Debug, Clone, PartialEq, Serialize, TS, thiserror::Error)]
#[error("{message}")]
#[ts(rename = "CarrelError")]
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

    pub(crate) fn stopped() -> Self {
        Self::new(ErrorCode::Stopped, "Stopped")
    }

    /// Puts the name of a file or model in front.
    pub(crate) fn about(self, name: &str) -> Self {
        Self { message: format!("{name}: {}", self.message), ..self }
    }
}

impl From<VaultError> for Error {
    fn from(error: VaultError) -> Self {
        match error {
            VaultError::WrongSecret => Self::new(ErrorCode::WrongSecret, error),
            VaultError::NoPassphrase
            | VaultError::NoPassphraseForBackup
            | VaultError::Keychain(_) => Self::new(ErrorCode::PassphraseNeeded, error),
            _ => Self::failed(error),
        }
    }
}

impl From<DocumentError> for Error {
    fn from(error: DocumentError) -> Self {
        match error {
            DocumentError::PasswordNeeded | DocumentError::WrongPassword => {
                Self::new(ErrorCode::PasswordNeeded, error)
            }
            _ => Self::failed(error),
        }
    }
}

impl From<ModelError> for Error {
    fn from(error: ModelError) -> Self {
        match error {
            ModelError::Stopped => Self::stopped(),
            _ => Self::failed(error),
        }
    }
}

impl From<RemoteError> for Error {
    fn from(error: RemoteError) -> Self {
        Self::failed(error)
    }
}

impl From<EngineError> for Error {
    fn from(error: EngineError) -> Self {
        Self::failed(match error {
            EngineError::Model(cause) => format!("The model can't be used: {cause}"),
            EngineError::Template(_) => format!("Choose another model: {error}"),
            EngineError::TooLong { .. } => {
                return Self::new(ErrorCode::TooLong, format!("Shorten the text: {error}"));
            }
            EngineError::Failed(cause) | EngineError::Worker(cause) => {
                format!("The model stopped: {cause}. Try again")
            }
        })
    }
}
