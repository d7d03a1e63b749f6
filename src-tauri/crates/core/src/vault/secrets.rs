//! The ways into the open vault: its passphrase, its recovery code and its master key.

use carrel_error::Result;
use carrel_job::blocking;
use carrel_vault::{RecoveryCode, Vault};
use zeroize::Zeroizing;

use super::Keeper;

impl Keeper {
    /// Whether a passphrase opens the vault.
    pub fn has_passphrase(&self) -> Result<bool> {
        Ok(Vault::slots(self.runtime.home.path())?.is_some_and(|slots| slots.passphrase))
    }

    /// A window may have been left open, so it asks for this before it changes any way in. If the
    /// vault has a passphrase, `secret` must be that or the recovery code.
    pub async fn confirm_owner(&self, secret: &str) -> Result<()> {
        if self.has_passphrase()? {
            let (vault, secret) = (self.access.stored_vault()?, Zeroizing::new(secret.to_owned()));
            blocking(move || vault.confirm(&secret)).await?;
        }
        Ok(())
    }

    /// Adds a passphrase, or replaces the old one.
    pub async fn set_passphrase(&self, passphrase: &str) -> Result<()> {
        let (vault, passphrase) =
            (self.access.stored_vault()?, Zeroizing::new(passphrase.to_owned()));
        Ok(blocking(move || vault.set_passphrase(&passphrase)).await?)
    }

    /// The recovery code, until [`Keeper::confirm_recovery_code`].
    pub fn owed_recovery_code(&self) -> Result<Option<String>> {
        Ok(self.access.stored_vault()?.owed_recovery_code()?.as_ref().map(RecoveryCode::reveal))
    }

    /// The user has saved the code, and Carrel forgets it.
    pub fn confirm_recovery_code(&self) -> Result<()> {
        Ok(self.access.stored_vault()?.settle_recovery_code()?)
    }

    /// Ends the old code, and gives the new one, which is owed.
    pub fn renew_recovery_code(&self) -> Result<String> {
        Ok(self.access.stored_vault()?.renew_recovery_code()?.reveal())
    }

    /// Encrypts the vault anew, so that no earlier code, key file or backup opens it. A vault that
    /// has a passphrase takes one. Gives the new recovery code, which is owed.
    pub async fn change_master_key(&self, passphrase: Option<&str>) -> Result<String> {
        let passphrase = passphrase.map(|text| Zeroizing::new(text.to_owned()));
        let vault = self.access.stored_vault()?;
        let change = move || vault.change_master_key(passphrase.as_ref().map(|it| it.as_str()));
        Ok(blocking(change).await?.reveal())
    }
}
