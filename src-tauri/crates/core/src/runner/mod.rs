//! The one model that is in memory.

mod fit;
mod load;
mod options;
mod pause;
mod room;
mod slot;
mod snapshots;
mod stand_in;
mod tally;

use carrel_engine::Engine;
use carrel_models::Installed;
pub use options::Options;
pub(crate) use pause::wait_out;
use slot::Turn;
pub(crate) use slot::{Lease, Shown, Slot};
pub(crate) use tally::Tally;

use crate::{Carrel, EngineKind, Fit, Job, LoadedModel, Result, governor::Governor};

/// A loaded model. Its worker ends when this is dropped.
#[derive(Debug)]
pub(crate) struct Runner {
    pub engine: Engine,
    pub model: Installed,
    /// How many tokens this machine reads in a time that feels quick.
    pub quick_tokens: usize,
    fitted: room::Fitted,
    /// The purpose, the context and the budget that it was loaded for.
    asked: (Purpose, Option<usize>, Option<u64>),
    launch: load::Launch,
    governor: Governor,
    /// What the user has last heard from the governor.
    told: Option<&'static str>,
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
        self.lease_for_reply(options, job).await.map(drop)
    }

    /// Whether the model that `options` ask for can be loaded with no download or conversion.
    pub fn has_model(&self, options: &Options) -> bool {
        self.installed_model(options).is_some()
    }

    /// Waits until the snapshots of the replies so far are written.
    pub async fn finish_saving(&self) {
        self.slot.queue().await;
    }

    /// Claims exactly the model that `options` ask for, for work that the user waits for.
    pub(crate) async fn lease(
        &self,
        options: &Options,
        purpose: Purpose,
        job: &Job,
    ) -> Result<Lease> {
        let model = self.resolve_model(options, job).await?;
        let turn = self.slot.claim(job).await?;
        self.governor.set_standing_in(false);
        self.load(turn, model, purpose, options, job).await
    }

    /// Loads `model` if another one, or none, is in memory.
    pub(crate) async fn load(
        &self,
        mut turn: Turn,
        model: Installed,
        purpose: Purpose,
        options: &Options,
        job: &Job,
    ) -> Result<Lease> {
        let suits = |runner: &mut Runner| {
            (&runner.model, runner.asked)
                == (&model, (purpose, options.context, options.memory_budget))
                && runner.engine.is_usable()
        };
        let runner = match turn.take_if(suits) {
            Some(runner) => Runner { told: None, ..runner },
            None => self.replace(turn.take().as_mut(), model, purpose, options, job).await?,
        };
        Ok(Turn::map(turn, |turn| turn.insert(runner)))
    }

    /// The old worker gives its memory back first.
    async fn replace(
        &self,
        old: Option<&mut Runner>,
        model: Installed,
        purpose: Purpose,
        options: &Options,
        job: &Job,
    ) -> Result<Runner> {
        let mut told = None;
        if let Some(old) = old {
            old.engine.end().await;
            told = old.told;
        }
        self.slot.show(None);
        let runner = self.start_runner(model, purpose, options, job).await?;
        self.slot.show(Some(runner.describe()));
        Ok(Runner { told, ..runner })
    }
}

impl Runner {
    pub fn fit(&self) -> Fit {
        self.fitted.plan.fit
    }

    /// llama.cpp takes the memory for its whole context at once, and MLX as the state grows.
    pub fn kv_bytes(&self, tokens: usize) -> u64 {
        let setup = &self.fitted.setup;
        let tokens = if setup.engine == EngineKind::Llama { self.fit().context } else { tokens };
        setup.kv_bytes(tokens as u64) + setup.shape.recurrent_bytes
    }

    fn describe(&self) -> Shown {
        let model = LoadedModel {
            id: self.model.id.clone(),
            engine: self.model.engine.to_string(),
            context: self.engine.info().context,
            can_think: self.engine.info().can_think,
            gpu: self.engine.info().gpu.clone(),
            low_memory: self.fit().low_memory,
            tokens_per_second: None,
        };
        Shown { model, weights_bytes: self.fit().weights_bytes, kv_bytes: self.kv_bytes(0) }
    }
}
