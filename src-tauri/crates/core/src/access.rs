//! Which vault is open, if any. Every service asks this each time, so that none outlives a lock.

use std::{convert::Infallible, sync::Arc, time::Duration};

use carrel_error::{Error, Result};
use carrel_job::Job;
use carrel_vault::Vault;
use tokio::sync::watch;
use tokio_util::sync::{CancellationToken, DropGuard};

pub(crate) enum State {
    /// Not opened yet.
    Closed,
    /// `vault` is `stored`, except in a temporary chat. `locking` is cancelled when the user locks
    /// it, or changes from the one to the other.
    Open { vault: Arc<Vault>, stored: Arc<Vault>, locking: CancellationToken },
    /// By the user, so nothing but the user opens it again.
    Locked,
    /// Because a check found damage, which is still to be reported.
    Damaged,
}

impl State {
    pub fn open(vault: Arc<Vault>, stored: Arc<Vault>) -> Self {
        Self::Open { vault, stored, locking: CancellationToken::new() }
    }
}

#[derive(Clone)]
pub(crate) struct Access(pub watch::Sender<State>);

impl Access {
    pub fn closed() -> Self {
        Self(watch::Sender::new(State::Closed))
    }

    /// The vault that chats and documents go into.
    pub fn vault(&self) -> Result<Arc<Vault>> {
        self.vaults().map(|[vault, _]| vault)
    }

    /// The one with the settings and the keys, in a temporary chat too.
    pub fn stored_vault(&self) -> Result<Arc<Vault>> {
        self.vaults().map(|[_, stored]| stored)
    }

    /// Makes locking the vault stop `job`, for as long as the guard lives.
    pub fn stop_on_lock(&self, job: &Job) -> DropGuard {
        let (job, done) = (job.clone(), CancellationToken::new());
        if let State::Open { locking, .. } = &*self.0.borrow() {
            let locked = done.clone().run_until_cancelled_owned(locking.clone().cancelled_owned());
            tokio::spawn(async move { locked.await.map(|()| job.stop()) });
        }
        done.drop_guard()
    }

    /// Does background work whenever the vault is open, and drops it at a lock. After a failure,
    /// which is logged as that of `what`, it begins again after a `pause`.
    pub async fn while_open<F: Future<Output = Result<()>>>(
        &self,
        what: &str,
        pause: Duration,
        work: impl Fn(Arc<Vault>) -> F,
    ) -> Infallible {
        loop {
            let (vault, locking) = self.once_open().await;
            if let Some(Err(error)) = locking.run_until_cancelled(work(vault)).await {
                tracing::warn!("{what} is held up: {error}");
                locking.run_until_cancelled(tokio::time::sleep(pause)).await;
            }
        }
    }

    async fn once_open(&self) -> (Arc<Vault>, CancellationToken) {
        let mut state = self.0.subscribe();
        loop {
            if let State::Open { vault, locking, .. } = &*state.borrow_and_update() {
                return (Arc::clone(vault), locking.clone());
            }
            state.changed().await.ok();
        }
    }

    fn vaults(&self) -> Result<[Arc<Vault>; 2]> {
        match &*self.0.borrow() {
            State::Open { vault, stored, .. } => Ok([vault, stored].map(Arc::clone)),
            State::Closed | State::Locked | State::Damaged => {
                Err(Error::failed("The vault is locked. Unlock it first"))
            }
        }
    }
}

impl std::fmt::Debug for Access {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Access").finish_non_exhaustive()
    }
}
