//! The whole vault in one encrypted file, and the ways on from a damaged vault.

use std::path::Path;

use carrel_error::Result;
use carrel_job::blocking;
use carrel_vault::{Vault, VaultError};
use zeroize::Zeroizing;

use super::Keeper;
use crate::{access::State, api::Restored, logging::start_logging, paths::file_name};

impl Keeper {
    /// To ask before the user has chosen a place.
    pub fn check_can_back_up(&self) -> Result<()> {
        if self.has_passphrase()? { Ok(()) } else { Err(VaultError::NoPassphraseForBackup.into()) }
    }

    /// The file opens with the passphrase that the vault has now, or with its recovery code.
    pub async fn back_up(&self, path: &Path) -> Result<()> {
        self.delete_discarded(true).await?;
        let (vault, path) = (self.access.stored_vault()?, path.to_owned());
        Ok(blocking(move || vault.back_up(&path)).await?)
    }

    /// Reads all of the open vault, and tells whether it is sound. If not, it is closed, so that it
    /// can be restored.
    pub async fn check(&self) -> Result<bool> {
        let vault = self.access.stored_vault()?;
        let is_sound = blocking(move || vault.is_sound()).await?;
        if !is_sound {
            self.change_access(State::Damaged).await;
        }
        Ok(is_sound)
    }

    /// Moves a damaged vault's files aside, so that a new vault can be made. Gives the name of the
    /// folder that they are in now.
    pub async fn start_over(&self) -> Result<Option<String>> {
        let home = self.runtime.home.path().to_owned();
        let set_aside = blocking(move || Vault::set_aside(&home)).await?;
        self.change_access(State::Closed).await;
        Ok(set_aside.as_deref().map(file_name))
    }

    /// Fills a data folder that has no vault, or mends a damaged one, and opens it.
    pub async fn restore(&self, path: &Path, secret: &str) -> Result<Restored> {
        let (path, home, secret) = (
            path.to_owned(),
            self.runtime.home.path().to_owned(),
            Zeroizing::new(secret.to_owned()),
        );
        let (vault, restored) = blocking(move || Vault::restore(&path, &home, &secret)).await?;
        self.keep(vault);
        start_logging(self.runtime.home.path());

        let (keys_only, set_aside) =
            (restored.keys_only, restored.set_aside.as_deref().map(file_name));
        let mut outcome = String::from(match keys_only {
            true => {
                "Only the key file had to be put back, so nothing is lost. The passphrase and the recovery code are those of the backup."
            }
            false => "The vault is as it was when the backup was made.",
        });
        if let Some(name) = &set_aside {
            outcome += &format!(" What was damaged is kept in {name}, in the data folder.");
        }
        Ok(Restored { keys_only, set_aside, outcome })
    }
}
