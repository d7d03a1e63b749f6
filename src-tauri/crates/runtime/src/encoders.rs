//! The worker that runs the search models.

use std::{
    ops::ControlFlow,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use carrel_encoders::{Encoder, Texts};
use carrel_error::{Error, Result};
use carrel_job::blocking;
use carrel_models::{JudgeModel, SearchModels, Store};
use tokio::sync::{Mutex, watch};

/// Which of the models fit beside the chat model.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Beside {
    None,
    Search,
    SearchAndJudge,
}

impl Beside {
    /// What the worker takes with those at work.
    pub fn bytes(self) -> u64 {
        match self {
            Self::None => 0,
            Self::Search => 130_000_000,
            Self::SearchAndJudge => 400_000_000,
        }
    }
}

#[derive(Debug, Clone)]
pub struct Encoders {
    store: Store,
    workers: PathBuf,
    /// The worker between its requests.
    idle: Arc<Mutex<Option<Idle>>>,
    allowed: watch::Sender<Beside>,
}

#[derive(Debug)]
struct Idle {
    encoder: Encoder,
    /// The models that its sandbox lets it read.
    folders: Vec<PathBuf>,
    since: Instant,
}

impl Encoders {
    pub(crate) fn new(store: Store, workers: PathBuf) -> Self {
        Self {
            store,
            workers,
            idle: Arc::default(),
            allowed: watch::Sender::new(Beside::SearchAndJudge),
        }
    }

    /// `None` unless they are installed, and fit.
    pub fn models(&self) -> Option<SearchModels> {
        self.store.search_models().filter(|_| *self.allowed.borrow() >= Beside::Search)
    }

    /// `None` unless it is installed, and fits.
    pub fn judge(&self) -> Option<JudgeModel> {
        self.store.judge_model().filter(|_| *self.allowed.borrow() == Beside::SearchAndJudge)
    }

    pub async fn encode(&self, model: &Path, inputs: Vec<Texts>) -> Result<Vec<Vec<f32>>> {
        let failed = |cause| Error::failed(format!("The search models can't be used: {cause}"));
        let mut idle = self.idle.lock().await;
        // Taken out, so that the worker ends if it fails or this future is dropped.
        let may_read = |idle: &Idle| idle.folders.iter().any(|folder| folder == model);
        let (mut encoder, folders) = match idle.take().filter(may_read) {
            Some(Idle { encoder, folders, .. }) => (encoder, folders),
            None => {
                let (store, mut go_on) = (self.store.clone(), |_| ControlFlow::Continue(()));
                blocking(move || store.verify_changed_search_models(&mut go_on)).await?;
                let (folders, threads) =
                    (self.store.search_folders(), carrel_sensors::compute_threads());
                (Encoder::start(&self.workers, folders.clone(), threads).map_err(failed)?, folders)
            }
        };
        let outputs = encoder.encode(model, inputs).await.map_err(failed)?;
        *idle = Some(Idle { encoder, folders, since: Instant::now() });
        Ok(outputs)
    }

    pub(crate) async fn allow(&self, allowed: Beside) {
        if allowed < self.allowed.send_replace(allowed) {
            self.unload().await;
        }
    }

    /// Ends the worker if it has been unused for `idle`. True if it did.
    pub(crate) fn unload_if_idle(&self, idle: Duration) -> bool {
        let worker = self.idle.try_lock();
        worker.is_ok_and(|mut worker| worker.take_if(|it| it.since.elapsed() >= idle).is_some())
    }

    pub(crate) async fn unload(&self) {
        *self.idle.lock().await = None;
    }
}
