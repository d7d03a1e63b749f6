//! The whole vault in one encrypted file.

use std::path::Path;

use carrel_vault::{Vault, VaultError};
use zeroize::Zeroizing;

use crate::{Carrel, Result, carrel::blocking, start_logging};

impl Carrel {
    /// To ask before the user has chosen a place.
    pub fn check_can_back_up(&self) -> Result<()> {
        if self.has_passphrase()? { Ok(()) } else { Err(VaultError::NoPassphraseForBackup.into()) }
    }

    /// The file opens with the passphrase that the vault has now, or with its recovery code.
    pub async fn back_up(&self, path: &Path) -> Result<()> {
        self.delete_discarded_chats(true).await?;
        let (vault, path) = (self.stored_vault()?, path.to_owned());
        Ok(blocking(move || vault.back_up(&path)).await?)
    }

    /// Makes the backup the vault of a data folder that has none, and opens it.
    pub async fn restore(&self, path: &Path, secret: &str) -> Result<()> {
        let (path, home, secret) =
            (path.to_owned(), self.config.home.clone(), Zeroizing::new(secret.to_owned()));
        self.keep(blocking(move || Vault::restore(&path, &home, &secret)).await?);
        start_logging(&self.config.home);
        Ok(())
    }
}
