//! What can go wrong with a vault, in words for its owner.

use rusqlite::ErrorCode;

pub type Result<T> = std::result::Result<T, VaultError>;

#[derive(Debug, thiserror::Error)]
pub enum VaultError {
    #[error("There is no vault yet")]
    Missing,
    #[error("A vault already exists in the data folder. Unlock it instead")]
    Exists,
    #[error("The passphrase or recovery code is wrong. Check it and try again")]
    WrongSecret,
    #[error("The passphrase is too short. Use at least {0} characters")]
    ShortPassphrase(usize),
    #[error("Locking takes a passphrase. Choose one first")]
    NoPassphrase,
    #[error("The system keychain can't be used ({0}). Use a passphrase or the recovery code")]
    Keychain(String),
    #[error(
        "The vault's key file is missing, and the vault can't be opened without it. \
         Put `keys` back from a backup, or move the data folder aside to start again"
    )]
    KeysMissing,
    #[error("The vault's key file is damaged. Put `keys` back from a backup")]
    KeysDamaged,
    #[error("The vault is damaged, or its key file is another vault's. Restore both from a backup")]
    Damaged,
    #[error("The vault was made by a newer Carrel. Update Carrel to open it")]
    TooNew,
    #[error("This build of Carrel lacks SQLCipher, so it would not encrypt. Reinstall Carrel")]
    NoCipher,
    #[error("The disk is full. Free some space and try again")]
    DiskFull,
    #[error("Another Carrel process is holding the vault. Try again in a moment")]
    Busy,
    #[error("A backup opens with your passphrase, and the vault has none. Choose one first")]
    NoPassphraseForBackup,
    #[error("This file is not a whole Carrel backup. It may have been cut short or changed")]
    BadBackup,
    #[error("The backup can't be {0}: {1}")]
    BackupIo(&'static str, std::io::Error),
    #[error(
        "The data folder already holds a vault, and a restore replaces nothing. Move that folder aside, or set CARREL_HOME to an empty one"
    )]
    Occupied,
    #[error("There is already a collection of that name. Choose another")]
    NameTaken,
    #[error("There is no such {0}. It may have been deleted")]
    NotFound(&'static str),
    #[error("The data folder can't be used: {0}")]
    Io(std::io::Error),
    #[error("The vault's database failed: {0}")]
    Database(rusqlite::Error),
}

impl From<std::io::Error> for VaultError {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::StorageFull => Self::DiskFull,
            _ => Self::Io(error),
        }
    }
}

impl From<rusqlite::Error> for VaultError {
    fn from(error: rusqlite::Error) -> Self {
        // The log's index is the first thing that opening writes.
        if error
            .sqlite_error()
            .is_some_and(|it| it.extended_code == rusqlite::ffi::SQLITE_IOERR_SHMSIZE)
        {
            return Self::DiskFull;
        }
        match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => Self::Damaged,
            Some(ErrorCode::DiskFull) => Self::DiskFull,
            Some(ErrorCode::DatabaseBusy) => Self::Busy,
            _ => Self::Database(error),
        }
    }
}

/// Turns "no row" into an error that names what was looked for.
pub(crate) fn found<T>(row: rusqlite::Result<T>, what: &'static str) -> Result<T> {
    row.map_err(|error| match error {
        rusqlite::Error::QueryReturnedNoRows => VaultError::NotFound(what),
        error => error.into(),
    })
}

/// The same for a statement that changed no row.
pub(crate) fn changed(rows: usize, what: &'static str) -> Result<()> {
    if rows == 0 { Err(VaultError::NotFound(what)) } else { Ok(()) }
}
