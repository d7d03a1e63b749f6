//! Making, unlocking and locking the vault.

mod backup;
mod secrets;
mod settings;
mod temporary;

use std::sync::Arc;

use carrel_error::{ErrorCode, Result};
use carrel_job::blocking;
use carrel_runtime::Runtime;
use carrel_vault::{Protection, Unlock, Vault, VaultError, keychain_available};
use zeroize::Zeroizing;

use crate::{
    access::{Access, State},
    api::VaultState,
    logging::start_logging,
};

/// A little longer than the window offers Undo.
const UNDO_SECONDS: u32 = 15;

/// Looks after the vault as a whole.
#[derive(Clone)]
pub struct Keeper {
    pub(crate) access: Access,
    pub(crate) runtime: Runtime,
    /// Opens or creates the vault, with no prompt and no keychain.
    pub(crate) passphrase: Option<Zeroizing<String>>,
}

impl std::fmt::Debug for Keeper {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Keeper").finish_non_exhaustive()
    }
}

impl Keeper {
    /// Opens the vault if that takes no question: with `CARREL_PASSPHRASE`, or else the keychain.
    pub async fn state(&self) -> Result<VaultState> {
        let take_damage = |access: &mut State| {
            matches!(access, State::Damaged).then(|| *access = State::Closed).is_some()
        };
        if self.access.0.send_if_modified(take_damage) {
            return Err(VaultError::Damaged.into());
        }
        match *self.access.0.borrow() {
            State::Open { ref vault, ref stored, .. } => {
                return Ok(if Arc::ptr_eq(vault, stored) {
                    VaultState::Open
                } else {
                    VaultState::Temporary
                });
            }
            State::Locked => return Ok(VaultState::Locked { passphrase: true }),
            State::Closed | State::Damaged => {}
        }
        let Some(slots) = Vault::slots(self.runtime.home.path())? else {
            let keychain = self.passphrase.is_some() || blocking(keychain_available).await;
            return Ok(VaultState::Missing { keychain });
        };
        if let Some(passphrase) = &self.passphrase {
            self.unlock(passphrase).await.map_err(|error| match error.code {
                ErrorCode::WrongSecret => error.about("CARREL_PASSPHRASE"),
                _ => error,
            })?;
            return Ok(VaultState::Open);
        }
        if slots.keychain {
            let home = self.runtime.home.path().to_owned();
            match blocking(move || Vault::open(&home, Unlock::Keychain)).await {
                Ok(vault) => {
                    self.keep(vault);
                    return Ok(VaultState::Open);
                }
                Err(error @ VaultError::Keychain(_)) => tracing::warn!("{error}"),
                Err(error) => return Err(error.into()),
            }
        }
        Ok(VaultState::Locked { passphrase: slots.passphrase })
    }

    /// Gives the recovery code, which stays owed until it is confirmed. With no passphrase here or
    /// in the configuration, the key goes into the keychain.
    pub async fn create(&self, passphrase: Option<&str>) -> Result<String> {
        let given = passphrase.map(|text| Zeroizing::new(text.to_owned()));
        let (passphrase, home) =
            (given.or_else(|| self.passphrase.clone()), self.runtime.home.path().to_owned());
        let (vault, code) = blocking(move || {
            Vault::create(
                &home,
                passphrase
                    .as_ref()
                    .map_or(Protection::Keychain, |text| Protection::Passphrase(text)),
            )
        })
        .await?;
        self.keep(vault);
        start_logging(self.runtime.home.path());
        Ok(code.reveal())
    }

    /// Works without a vault on disk. Nothing is kept.
    pub fn use_passing(&self) -> Result<()> {
        self.keep(Vault::in_memory()?);
        Ok(())
    }

    pub fn keeps_chats(&self) -> bool {
        self.access.vault().is_ok_and(|vault| vault.folder().is_some())
    }

    /// Takes the passphrase or the recovery code.
    pub async fn unlock(&self, secret: &str) -> Result<()> {
        let (secret, home) =
            (Zeroizing::new(secret.to_owned()), self.runtime.home.path().to_owned());
        let open = move || {
            let vault = Vault::open(&home, Unlock::Secret(&secret))?;
            // One who gives the code has saved it.
            if vault.owed_recovery_code()?.is_some_and(|code| code.is(&secret)) {
                vault.settle_recovery_code().ok();
            }
            Ok::<_, VaultError>(vault)
        };
        self.keep(blocking(open).await?);
        Ok(())
    }

    /// Stops all jobs, lets them save, ends the models' workers and drops the keys. A vault that
    /// the keychain opens needs a passphrase, and leaves the keychain for good.
    pub async fn lock(&self) -> Result<()> {
        let vault = self.access.stored_vault()?;
        let vault = blocking(move || vault.leave_keychain().map(|()| vault)).await?;
        self.change_access(State::Locked).await;
        // If this fails, the next opening tries again.
        blocking(move || vault.delete_discarded(0)).await.ok();
        Ok(())
    }

    /// Deletes for good the discarded chats and documents whose time is up, or `all` of them.
    pub async fn delete_discarded(&self, all: bool) -> Result<()> {
        let vault = self.access.stored_vault()?;
        Ok(blocking(move || vault.delete_discarded(if all { 0 } else { UNDO_SECONDS })).await?)
    }

    /// Stops all work on the vault that was open, and ends the workers, which hold its text.
    async fn change_access(&self, state: State) {
        if let State::Open { locking, .. } = self.access.0.send_replace(state) {
            locking.cancel();
        }
        self.runtime.unload().await;
    }

    fn keep(&self, vault: Vault) {
        if self.access.vault().is_err() {
            let stored = Arc::new(vault);
            self.access.0.send_replace(State::open(Arc::clone(&stored), stored));
        }
    }
}
