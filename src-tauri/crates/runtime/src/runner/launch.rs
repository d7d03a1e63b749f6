//! Starting an engine's worker.

use std::{env, path::PathBuf};

use carrel_engine::{Engine, Load};
use carrel_error::{Error, Result};
use carrel_models::{Engine as EngineKind, Installed};

use crate::{governor::Governor, limit::Fitted, models::Models};

/// All that it takes to start the same worker again.
#[derive(Debug)]
pub(crate) struct Launch {
    pub workers: PathBuf,
    pub name: String,
    pub load: Load,
}

pub(crate) fn may_use_gpu() -> bool {
    env::var_os("CARREL_GPU").is_none_or(|it| it != "off")
}

impl Launch {
    pub fn new(models: &Models, model: &Installed, fitted: &Fitted) -> Self {
        let load = Load {
            path: model.path.clone(),
            context: fitted.plan.fit.context,
            threads: carrel_sensors::compute_threads(),
            gpu: may_use_gpu() && !models.has_slow_gpu(model.engine),
            quantize_kv: fitted.setup.quantize_kv,
            has_experts: fitted.setup.shape.experts.is_some(),
            streaming: fitted.plan.streaming,
        };
        Self { workers: models.workers.clone(), name: format!("carrel-{}", model.engine), load }
    }

    /// False unless this is llama.cpp with Metal or Vulkan, and that was tried.
    pub fn give_up_gpu(&mut self, engine: EngineKind) -> bool {
        let has_one = cfg!(target_os = "macos") || self.workers.join("gpu").is_dir();
        engine == EngineKind::Llama && has_one && std::mem::take(&mut self.load.gpu)
    }

    pub async fn start(&self, governor: &Governor) -> Result<Engine> {
        let mut engine = Engine::start(&self.workers, &self.name, self.load.clone())
            .await
            .map_err(Error::from)?;
        engine.obey(governor.effort());
        Ok(engine)
    }
}
