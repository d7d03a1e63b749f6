//! Starting an engine's worker.

use std::path::PathBuf;

use carrel_engine::{Engine, Load};
use carrel_error::{Error, Result};

use crate::governor::Governor;

/// All that it takes to start the same worker again.
#[derive(Debug)]
pub(crate) struct Launch {
    pub workers: PathBuf,
    pub name: String,
    pub load: Load,
}

impl Launch {
    /// False unless this is a package with Vulkan, and that was tried.
    pub fn give_up_gpu(&mut self) -> bool {
        self.workers.join("gpu").is_dir() && std::mem::take(&mut self.load.gpu)
    }

    pub async fn start(&self, governor: &Governor) -> Result<Engine> {
        let mut engine = Engine::start(&self.workers, &self.name, self.load.clone())
            .await
            .map_err(Error::from)?;
        engine.obey(governor.effort());
        Ok(engine)
    }
}
