//! The worker that runs the search models.

use std::{
    ops::ControlFlow,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use carrel_engine::{Encoder, Texts};
use carrel_error::{Error, Result};
use carrel_job::blocking;
use carrel_models::{SearchModels, Store};
use tokio::sync::Mutex;

#[derive(Debug, Clone)]
pub struct Encoders {
    store: Store,
    workers: PathBuf,
    /// The worker between its requests, and when it was last used.
    idle: Arc<Mutex<Option<(Encoder, Instant)>>>,
    /// Whether they fit beside the chat model.
    allowed: Arc<AtomicBool>,
}

impl Encoders {
    pub(crate) fn new(store: Store, workers: PathBuf) -> Self {
        Self { store, workers, idle: Arc::default(), allowed: Arc::new(true.into()) }
    }

    /// `None` unless they are installed, and fit.
    pub fn models(&self) -> Option<SearchModels> {
        self.store.search_models().filter(|_| self.allowed.load(Ordering::Relaxed))
    }

    pub async fn encode(&self, model: &Path, inputs: Vec<Texts>) -> Result<Vec<Vec<f32>>> {
        let failed = |cause| Error::failed(format!("The search models can't be used: {cause}"));
        let mut idle = self.idle.lock().await;
        // Taken out, so that the worker ends if it fails or this future is dropped.
        let mut encoder = match idle.take() {
            Some((encoder, _)) => encoder,
            None => {
                let (store, mut go_on) = (self.store.clone(), |_| ControlFlow::Continue(()));
                blocking(move || store.verify_changed_search_models(&mut go_on)).await?;
                let models = self.store.search_models().map(|it| vec![it.embedder, it.reranker]);
                let threads = carrel_sensors::compute_threads();
                Encoder::start(&self.workers, models.unwrap_or_default(), threads)
                    .map_err(failed)?
            }
        };
        let outputs = encoder.encode(model, inputs).await.map_err(failed)?;
        *idle = Some((encoder, Instant::now()));
        Ok(outputs)
    }

    pub(crate) async fn allow(&self, allowed: bool) {
        self.allowed.store(allowed, Ordering::Relaxed);
        if !allowed {
            self.unload().await;
        }
    }

    /// Ends the worker if it has been unused for `idle`. True if it did.
    pub(crate) fn unload_if_idle(&self, idle: Duration) -> bool {
        let worker = self.idle.try_lock();
        worker.is_ok_and(|mut worker| worker.take_if(|(_, used)| used.elapsed() >= idle).is_some())
    }

    pub(crate) async fn unload(&self) {
        *self.idle.lock().await = None;
    }
}
