//! The one model that is in memory, and whose turn it is to use it.

mod load;
mod options;
mod tally;

use std::sync::Arc;

use carrel_engine::Engine;
use carrel_models::Installed;
use tokio::sync::{Mutex, OwnedMappedMutexGuard, OwnedMutexGuard, watch};

pub use options::Options;
pub(crate) use tally::Tally;

use crate::{Carrel, Job, LoadedModel, Result};

#[derive(Debug, Default)]
pub(crate) struct Slot {
    runner: Arc<Mutex<Option<Runner>>>,
    /// For the status bar, which can't wait for a turn.
    shown: watch::Sender<Option<LoadedModel>>,
}

/// A loaded model. Its worker ends when this is dropped.
#[derive(Debug)]
pub(crate) struct Runner {
    pub engine: Engine,
    pub model: Installed,
    /// How many tokens this machine reads in a time that feels quick.
    pub quick_tokens: usize,
    purpose: Purpose,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Chat,
    /// Raw continuation, whose numbers must match other implementations'.
    Exact,
}

/// Sole use of the loaded model, until dropped.
pub(crate) type Lease = OwnedMappedMutexGuard<Option<Runner>, Runner>;

impl Slot {
    pub fn shown(&self) -> Option<LoadedModel> {
        if let Ok(mut idle) = self.runner.try_lock()
            && idle.as_mut().is_none_or(|runner| !runner.engine.is_usable())
        {
            return None;
        }
        self.shown.borrow().clone()
    }

    pub fn show_speed(&self, tokens_per_second: f64) {
        self.shown.send_modify(|shown| {
            if let Some(model) = shown {
                model.tokens_per_second = Some(tokens_per_second);
            }
        });
    }

    pub fn unload_if_idle(&self, model: &str) {
        if let Ok(mut idle) = self.runner.try_lock() {
            idle.take_if(|runner| runner.model.id == model);
        }
    }
}

impl Carrel {
    /// Gets a model ready for chat, so that its faults show before a chat is made for it.
    pub async fn load_model(&self, options: &Options, job: &Job) -> Result<()> {
        self.lease(options, Purpose::Chat, job).await.map(drop)
    }

    /// Waits for the model, and loads it if another one, or none, is in memory.
    pub(crate) async fn lease(
        &self,
        options: &Options,
        purpose: Purpose,
        job: &Job,
    ) -> Result<Lease> {
        let model = self.resolve_model(options, job).await?;
        let mut held = match Arc::clone(&self.slot.runner).try_lock_owned() {
            Ok(held) => held,
            Err(_) => {
                job.busy("Waiting for the model");
                job.unless_stopped(Arc::clone(&self.slot.runner).lock_owned()).await?
            }
        };

        let suits = |runner: &mut Runner| {
            (&runner.model.path, &runner.model.fingerprint, runner.purpose)
                == (&model.path, &model.fingerprint, purpose)
                && runner.engine.is_usable()
        };
        let runner = match held.take_if(suits) {
            Some(runner) => runner,
            None => {
                // The old worker gives its memory back first.
                *held = None;
                self.slot.shown.send_replace(None);
                job.busy("Loading the model");
                let runner =
                    job.unless_stopped(Runner::load(&self.config, model, purpose)).await??;
                self.slot.shown.send_replace(Some(runner.describe()));
                runner
            }
        };
        Ok(OwnedMutexGuard::map(held, |held| held.insert(runner)))
    }
}

impl Runner {
    fn describe(&self) -> LoadedModel {
        LoadedModel {
            id: self.model.id.clone(),
            engine: self.model.engine.to_string(),
            context: self.engine.info().context,
            can_think: self.engine.info().can_think,
            tokens_per_second: None,
        }
    }
}
