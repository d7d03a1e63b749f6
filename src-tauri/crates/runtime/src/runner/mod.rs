//! The one model that is in memory.

mod launch;
mod pause;
mod snapshots;
mod tally;

use carrel_engine::{Engine, Outcome};
use carrel_models::{Engine as EngineKind, Installed};
pub(crate) use launch::{Launch, may_use_gpu};
use serde::Serialize;
use specta::Type;
pub(crate) use tally::Tally;

use crate::{
    fit::Fit, governor::Governor, home::Home, limit::Fitted, options::Purpose, speeds::Speeds,
};

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct LoadedModel {
    pub id: String,
    pub engine: String,
    pub context: usize,
    pub can_think: bool,
    pub gpu: Option<String>,
    /// Whether its experts are read from disk.
    pub low_memory: bool,
    /// The speed of the reply being written, or of the last one.
    pub tokens_per_second: Option<f64>,
}

/// What the status bar shows of a runner.
#[derive(Debug, Clone)]
pub(crate) struct Shown {
    pub model: LoadedModel,
    pub weights_bytes: u64,
    pub kv_bytes: u64,
}

/// A loaded model. Its worker ends when this is dropped.
#[derive(Debug)]
pub(crate) struct Runner {
    pub engine: Engine,
    pub model: Installed,
    pub speeds: Speeds,
    /// What they are kept by.
    pub speeds_key: String,
    pub fitted: Fitted,
    /// The purpose, the context and the budget that it was loaded for.
    pub asked: (Purpose, Option<usize>, Option<u64>),
    pub launch: Launch,
    pub governor: Governor,
    /// What the user has last heard from the governor.
    pub told: Option<&'static str>,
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

    /// Learns its speeds from a run, unless the governor has slowed it.
    pub fn time(&mut self, outcome: &Outcome, home: &Home) {
        let speeds = self.speeds.after(outcome);
        if self.governor.now().explanation().is_none() {
            self.speeds = speeds;
            home.keep_speeds(&self.speeds_key, speeds);
        }
    }

    /// Starts the clock for the first token.
    pub fn tally(&self) -> Tally {
        Tally::new(
            self.model.engine.to_string(),
            self.model.id.clone(),
            self.engine.info().gpu.clone(),
        )
    }

    pub fn describe(&self) -> Shown {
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
