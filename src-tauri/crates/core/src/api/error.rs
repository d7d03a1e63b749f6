//! An error as the window and the command line get it.

use serde::Serialize;
use ts_rs::TS;

/// An error has a code of its own only where a caller does something about it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    /// The document opens only with a password, and none or a wrong one was given.
    PasswordNeeded,
    /// The passphrase or recovery code is wrong.
    WrongSecret,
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
