//! Long work, as its caller sees it: updates come out, and a stop goes in.

mod update;

use std::{sync::Arc, time::Instant};

use carrel_error::{Error, Result};
use tokio_util::sync::CancellationToken;
pub use update::Update;

#[derive(Clone)]
pub struct Job {
    on_update: Arc<dyn Fn(Update) + Send + Sync>,
    pub stop: CancellationToken,
}

impl Job {
    pub fn new(on_update: impl Fn(Update) + Send + Sync + 'static) -> Self {
        Self { on_update: Arc::new(on_update), stop: CancellationToken::new() }
    }

    /// A job that reports to no one.
    pub fn silent() -> Self {
        Self::new(|_| {})
    }

    pub fn stop(&self) {
        self.stop.cancel();
    }

    /// A part of this job, whose progress and text are of no interest.
    pub fn with_only_notices(&self) -> Self {
        let whole = self.clone();
        let on_update = move |update| {
            if let Update::Notice { .. } = update {
                whole.send(update);
            }
        };
        Self { on_update: Arc::new(on_update), stop: self.stop.clone() }
    }

    pub fn send(&self, update: Update) {
        (self.on_update)(update);
    }

    pub fn notice(&self, text: impl Into<String>) {
        self.send(Update::Notice { text: text.into() });
    }

    /// Progress that can't be measured.
    pub fn busy(&self, label: impl Into<String>) {
        self.send(Update::Progress { label: label.into(), fraction: None, seconds_left: None });
    }

    /// Drops `work` if the job is stopped first.
    pub async fn unless_stopped<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        self.stop.run_until_cancelled(work).await.ok_or_else(Error::stopped)
    }
}

impl std::fmt::Debug for Job {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Job").field("stop", &self.stop).finish_non_exhaustive()
    }
}

/// Estimates the time left from the pace since the first report, which need not be at zero.
#[derive(Debug, Default)]
pub struct Pace {
    first: Option<(Instant, f64)>,
}

impl Pace {
    pub fn progress(&mut self, label: String, fraction: f64) -> Update {
        let (started, from) = *self.first.get_or_insert((Instant::now(), fraction));
        let elapsed = started.elapsed().as_secs_f64();
        let known = fraction > from && elapsed > 1.0;
        let seconds_left =
            known.then(|| (elapsed * (1.0 - fraction) / (fraction - from)).ceil() as u64);
        Update::Progress { label, fraction: Some(fraction.clamp(0.0, 1.0)), seconds_left }
    }
}

/// Runs slow, blocking work off the runtime's threads.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await {
        Ok(value) => value,
        Err(error) => match error.try_into_panic() {
            Ok(panic) => std::panic::resume_unwind(panic),
            // The runtime is shutting down, and will drop this task.
            Err(_) => std::future::pending().await,
        },
    }
}
