//! The one model that is in memory.

mod load;
mod options;
mod slot;
mod snapshots;
mod tally;

use carrel_engine::Engine;
use carrel_models::Installed;
pub use options::Options;
use slot::Turn;
pub(crate) use slot::{Lease, Slot};
pub(crate) use tally::Tally;

use crate::{Carrel, Job, LoadedModel, Result};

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

impl Carrel {
    /// Gets a model ready for chat, so that its faults show before a chat is made for it.
    pub async fn load_model(&self, options: &Options, job: &Job) -> Result<()> {
        self.lease(options, Purpose::Chat, job).await.map(drop)
    }

    /// Whether the model that `options` ask for can be loaded with no download or conversion.
    pub fn has_model(&self, options: &Options) -> bool {
        self.installed_model(options).is_some()
    }

    /// Waits until the snapshots of the replies so far are written.
    pub async fn finish_saving(&self) {
        self.slot.queue().await;
    }

    /// Claims the model for work that the user waits for.
    pub(crate) async fn lease(
        &self,
        options: &Options,
        purpose: Purpose,
        job: &Job,
    ) -> Result<Lease> {
        let model = self.resolve_model(options, job).await?;
        self.load(self.slot.claim(job).await?, model, purpose, job).await
    }

    /// Loads `model` if another one, or none, is in memory.
    pub(crate) async fn load(
        &self,
        mut turn: Turn,
        model: Installed,
        purpose: Purpose,
        job: &Job,
    ) -> Result<Lease> {
        let suits = |runner: &mut Runner| {
            (&runner.model.path, &runner.model.fingerprint, runner.purpose)
                == (&model.path, &model.fingerprint, purpose)
                && runner.engine.is_usable()
        };
        let runner = match turn.take_if(suits) {
            Some(runner) => runner,
            None => {
                // The old worker gives its memory back first.
                *turn = None;
                self.slot.show(None);
                job.busy("Loading the model");
                let runner =
                    job.unless_stopped(Runner::load(&self.config, model, purpose)).await??;
                self.slot.show(Some(runner.describe()));
                runner
            }
        };
        Ok(Turn::map(turn, |turn| turn.insert(runner)))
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
