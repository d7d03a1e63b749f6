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
    #[error("The vault's key file is missing, and the vault can't be opened without it")]
    KeysMissing,
    #[error("The vault's key file is damaged")]
    KeysDamaged,
    #[error("The vault is damaged: its database, vault.db, is missing or empty")]
    DatabaseLost,
    #[error("The vault is damaged, or its key file is another vault's")]
    Damaged,
    #[error("A record in the vault can't be read. If a newer Carrel wrote it, use that one")]
    Undecodable,
    #[error("Another Carrel has the vault open. Close its window or let its command end first")]
    InUse,
    #[error("The new key needs a passphrase. Give the one that you have, or a new one")]
    PassphraseForNewKey,
    #[error("That is the old recovery code, which is to open nothing any more. Give a passphrase")]
    CodeAsPassphrase,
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
    #[error("That file is not a Carrel backup, so it is left as it is. Choose another name")]
    NotABackup,
    #[error(
        "That file is the backup of another vault, so it is left as it is. Choose another name"
    )]
    OthersBackup,
    #[error("The vault can't be copied: {0}")]
    Copy(rusqlite::Error),
    #[error(
        "The data folder already holds a vault, and a restore replaces only one that is damaged. Move that folder aside, or set CARREL_HOME to an empty one"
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

impl From<VaultError> for carrel_error::Error {
    fn from(error: VaultError) -> Self {
        match error {
            _ if error.is_damage() => Self::new(carrel_error::ErrorCode::Damaged, error),
            VaultError::WrongSecret => Self::new(carrel_error::ErrorCode::WrongSecret, error),
            VaultError::NoPassphrase
            | VaultError::NoPassphraseForBackup
            | VaultError::Keychain(_) => {
                Self::new(carrel_error::ErrorCode::PassphraseNeeded, error)
            }
            _ => Self::failed(error),
        }
    }
}

impl VaultError {
    /// Whether restoring a backup is the way out.
    pub fn is_damage(&self) -> bool {
        matches!(self, Self::KeysMissing | Self::KeysDamaged | Self::DatabaseLost | Self::Damaged)
    }
}

impl From<std::io::Error> for VaultError {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::StorageFull | std::io::ErrorKind::QuotaExceeded => Self::DiskFull,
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
