//! Making, unlocking and locking the vault.

use std::sync::Arc;

use carrel_vault::{Protection, Unlock, Vault, VaultError, keychain_available};
use tokio_util::sync::{CancellationToken, DropGuard};
use zeroize::Zeroizing;

use crate::{
    Carrel, Error, ErrorCode, Job, Result, VaultState,
    carrel::{Access, blocking},
    chats::UNDO_SECONDS,
    start_logging,
};

impl Carrel {
    /// Opens the vault if that takes no question: with `CARREL_PASSPHRASE`, or else the keychain.
    pub async fn vault_state(&self) -> Result<VaultState> {
        match *self.access.borrow() {
            Access::Open { ref vault, ref stored, .. } => {
                return Ok(if Arc::ptr_eq(vault, stored) {
                    VaultState::Open
                } else {
                    VaultState::Temporary
                });
            }
            Access::Locked => return Ok(VaultState::Locked { passphrase: true }),
            Access::Closed => {}
        }
        let Some(slots) = Vault::slots(&self.config.home)? else {
            let keychain = self.config.passphrase.is_some() || blocking(keychain_available).await;
            return Ok(VaultState::Missing { keychain });
        };
        if let Some(passphrase) = &self.config.passphrase {
            self.unlock_vault(passphrase).await.map_err(|error| match error.code {
                ErrorCode::WrongSecret => error.about("CARREL_PASSPHRASE"),
                _ => error,
            })?;
            return Ok(VaultState::Open);
        }
        if slots.keychain {
            let home = self.config.home.clone();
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

    /// Gives the recovery code, which can't be had again. With no passphrase here or in the
    /// configuration, the key goes into the keychain.
    pub async fn create_vault(&self, passphrase: Option<&str>) -> Result<String> {
        let given = passphrase.map(|text| Zeroizing::new(text.to_owned()));
        let (passphrase, home) =
            (given.or_else(|| self.config.passphrase.clone()), self.config.home.clone());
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
        start_logging(&self.config.home);
        Ok(code.reveal())
    }

    /// Works without a vault on disk. Nothing is kept.
    pub fn use_passing_vault(&self) -> Result<()> {
        self.keep(Vault::in_memory()?);
        Ok(())
    }

    pub fn keeps_chats(&self) -> bool {
        self.vault().is_ok_and(|vault| vault.folder().is_some())
    }

    /// Takes the passphrase or the recovery code.
    pub async fn unlock_vault(&self, secret: &str) -> Result<()> {
        let (secret, home) = (Zeroizing::new(secret.to_owned()), self.config.home.clone());
        self.keep(blocking(move || Vault::open(&home, Unlock::Secret(&secret))).await?);
        Ok(())
    }

    /// Adds a passphrase to the open vault, or replaces the old one.
    pub async fn set_passphrase(&self, passphrase: &str) -> Result<()> {
        let (vault, passphrase) = (self.stored_vault()?, Zeroizing::new(passphrase.to_owned()));
        blocking(move || vault.set_passphrase(&passphrase)).await.map_err(Error::from)
    }

    /// Whether a passphrase opens the vault.
    pub fn has_passphrase(&self) -> Result<bool> {
        Ok(Vault::slots(&self.config.home)?.is_some_and(|slots| slots.passphrase))
    }

    /// For a window, which may have been left open: replacing a passphrase takes the `current`
    /// one, or the recovery code.
    pub async fn change_passphrase(&self, current: &str, new: &str) -> Result<()> {
        if self.has_passphrase()? {
            let (vault, current) = (self.stored_vault()?, Zeroizing::new(current.to_owned()));
            blocking(move || vault.confirm(&current)).await?;
        }
        self.set_passphrase(new).await
    }

    /// Stops all jobs, lets them save, ends the models' workers and drops the keys. A vault that
    /// the keychain opens needs a passphrase, and leaves the keychain for good.
    pub async fn lock_vault(&self) -> Result<()> {
        let vault = self.stored_vault()?;
        blocking(move || vault.leave_keychain()).await?;
        // Nothing may keep the lock from closing. The next opening tries again.
        self.delete_discarded_chats(true).await.ok();
        self.change_access(Access::Locked).await;
        Ok(())
    }

    /// Stops all work on the vault that was open, and ends the workers, which hold its text.
    pub(crate) async fn change_access(&self, access: Access) {
        if let Access::Open { locking, .. } = self.access.send_replace(access) {
            locking.cancel();
        }
        *self.slot.queue().await = None;
        self.finder.unload().await;
        carrel_worker::release_free_memory();
    }

    /// Makes locking the vault stop `job`, for as long as the guard lives.
    pub(crate) fn stop_on_lock(&self, job: &Job) -> DropGuard {
        let (job, done) = (job.clone(), CancellationToken::new());
        if let Access::Open { locking, .. } = &*self.access.borrow() {
            let locked = done.clone().run_until_cancelled_owned(locking.clone().cancelled_owned());
            tokio::spawn(async move { locked.await.map(|()| job.stop()) });
        }
        done.drop_guard()
    }

    /// Waits for the vault, and gives it with the token that locking it cancels.
    pub(crate) async fn once_open(&self) -> (Arc<Vault>, CancellationToken) {
        let mut access = self.access.subscribe();
        loop {
            if let Access::Open { vault, locking, .. } = &*access.borrow_and_update() {
                return (Arc::clone(vault), locking.clone());
            }
            access.changed().await.ok();
        }
    }

    pub(crate) fn keep(&self, vault: Vault) {
        // Chats that were discarded just before a crash.
        vault.delete_discarded(UNDO_SECONDS).ok();
        if self.vault().is_err() {
            let stored = Arc::new(vault);
            let (vault, locking) = (Arc::clone(&stored), CancellationToken::new());
            self.access.send_replace(Access::Open { vault, stored, locking });
        }
    }
}
