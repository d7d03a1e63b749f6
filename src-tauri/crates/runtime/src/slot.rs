//! Whose turn it is to use the model.
//!
//! Work that the user waits for claims the model. Background work, such as reading ahead and
//! saving snapshots, takes turns too, but gives way as soon as there is a claim.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use carrel_error::Result;
use carrel_job::Job;
use tokio::sync::{Mutex, OwnedMappedMutexGuard, OwnedMutexGuard, watch};
use tokio_util::sync::CancellationToken;

use crate::runner::{Runner, Shown};

#[derive(Debug, Clone)]
pub(crate) struct Slot {
    /// Fair: turns come in the order in which they were asked for.
    runner: Arc<Mutex<Option<Runner>>>,
    claims: watch::Sender<usize>,
    last_used: watch::Sender<Instant>,
    /// For the status bar, which can't wait for a turn.
    shown: watch::Sender<Option<Shown>>,
}

/// A turn, with or without a model in memory.
pub(crate) type Turn = OwnedMutexGuard<Option<Runner>>;

/// A turn with a model in memory.
pub(crate) type Lease = OwnedMappedMutexGuard<Option<Runner>, Runner>;

/// One of the claims, for as long as it waits.
struct Waiting<'a>(&'a watch::Sender<usize>);

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        self.0.send_modify(|claims| *claims -= 1);
    }
}

impl Slot {
    pub fn new() -> Self {
        Self {
            runner: Arc::default(),
            claims: watch::Sender::new(0),
            last_used: watch::Sender::new(Instant::now()),
            shown: watch::Sender::new(None),
        }
    }

    /// Takes a turn ahead of background work.
    pub async fn claim(&self, job: &Job) -> Result<Turn> {
        self.claims.send_modify(|claims| *claims += 1);
        let _waiting = Waiting(&self.claims);
        if self.runner.try_lock().is_err() {
            job.busy("Waiting for the model");
        }
        job.unless_stopped(self.queue()).await
    }

    /// Takes a turn when all who asked before have had theirs.
    pub async fn queue(&self) -> Turn {
        let turn = self.wait_for_turn().await;
        self.last_used.send_replace(Instant::now());
        turn
    }

    /// The same for work that needs only the processor, and not the model.
    pub async fn wait_for_turn(&self) -> Turn {
        Arc::clone(&self.runner).lock_owned().await
    }

    /// Runs background work to its end, but cancels `stop` as soon as there is a claim.
    pub async fn giving_way<T>(
        &self,
        stop: &CancellationToken,
        work: impl Future<Output = T>,
    ) -> T {
        let mut claims = self.claims.subscribe();
        let give_way = async {
            claims.wait_for(|&claims| claims > 0).await.ok();
            stop.cancel();
            std::future::pending().await
        };
        tokio::select! {
            biased;
            never = give_way => never,
            done = work => done,
        }
    }

    /// Ends the worker if no one has been seen using it for `idle`. True if it did.
    pub fn unload_if_idle(&self, idle: Duration, is_meant: impl FnOnce(&Runner) -> bool) -> bool {
        match self.runner.try_lock() {
            Ok(mut runner) => runner
                .take_if(|runner| self.last_used.borrow().elapsed() >= idle && is_meant(runner))
                .is_some(),
            Err(_) => {
                self.last_used.send_replace(Instant::now());
                false
            }
        }
    }

    pub fn show(&self, model: Option<Shown>) {
        self.shown.send_replace(model);
    }

    pub fn change_shown(&self, change: impl FnOnce(&mut Shown)) {
        self.shown.send_modify(|shown| shown.as_mut().map_or((), change));
    }

    pub fn shown(&self) -> Option<Shown> {
        if let Ok(mut idle) = self.runner.try_lock()
            && idle.as_mut().is_none_or(|runner| !runner.engine.is_usable())
        {
            return None;
        }
        self.shown.borrow().clone()
    }
}
