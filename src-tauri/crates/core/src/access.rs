//! Making, unlocking and locking the vault.

use std::sync::Arc;

use carrel_vault::{Protection, Unlock, Vault, VaultError, keychain_available};
use tokio_util::sync::{CancellationToken, DropGuard};
use zeroize::Zeroizing;

use crate::{
    Carrel, Error, Job, Result, VaultState,
    carrel::{Access, blocking},
    start_logging,
};

impl Carrel {
    /// Opens the vault if that takes no question: with `CARREL_PASSPHRASE`, or else the keychain.
    pub async fn vault_state(&self) -> Result<VaultState> {
        match *self.access.borrow() {
            Access::Open { .. } => return Ok(VaultState::Open),
            Access::Locked => return Ok(VaultState::Locked { passphrase: true }),
            Access::Closed => {}
        }
        let Some(slots) = Vault::slots(&self.config.home)? else {
            let keychain = self.config.passphrase.is_some() || blocking(keychain_available).await;
            return Ok(VaultState::Missing { keychain });
        };
        if let Some(passphrase) = &self.config.passphrase {
            self.unlock_vault(passphrase)
                .await
                .map_err(|error| error.about("CARREL_PASSPHRASE"))?;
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

    /// Takes the passphrase or the recovery code.
    pub async fn unlock_vault(&self, secret: &str) -> Result<()> {
        let (secret, home) = (Zeroizing::new(secret.to_owned()), self.config.home.clone());
        self.keep(blocking(move || Vault::open(&home, Unlock::Secret(&secret))).await?);
        Ok(())
    }

    /// Adds a passphrase to the open vault, or replaces the old one.
    pub async fn set_passphrase(&self, passphrase: &str) -> Result<()> {
        let (vault, passphrase) = (self.vault()?, Zeroizing::new(passphrase.to_owned()));
        blocking(move || vault.set_passphrase(&passphrase)).await.map_err(Error::from)
    }

    /// Stops all jobs, lets them save, ends the models' workers and drops the keys. A vault that
    /// the keychain opens needs a `new_passphrase`, and leaves the keychain for good.
    pub async fn lock_vault(&self, new_passphrase: Option<&str>) -> Result<()> {
        if let Some(passphrase) = new_passphrase {
            self.set_passphrase(passphrase).await?;
        }
        let vault = self.vault()?;
        blocking(move || vault.leave_keychain()).await?;
        if let Access::Open { locking, .. } = self.access.send_replace(Access::Locked) {
            locking.cancel();
        }
        *self.slot.queue().await = None;
        self.finder.unload().await;
        carrel_worker::release_free_memory();
        Ok(())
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
            if let Access::Open { vault, locking } = &*access.borrow_and_update() {
                return (Arc::clone(vault), locking.clone());
            }
            access.changed().await.ok();
        }
    }

    fn keep(&self, vault: Vault) {
        if self.vault().is_err() {
            self.access.send_replace(Access::Open {
                vault: Arc::new(vault),
                locking: CancellationToken::new(),
            });
        }
    }
}
