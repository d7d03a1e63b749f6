//! What is in memory, and giving that memory back.

use std::{
    convert::Infallible,
    path::PathBuf,
    time::{Duration, Instant},
};

use carrel_error::Result;
use carrel_models::Store;

use crate::{
    encoders::Encoders,
    governor::{Governor, Speed},
    home::Home,
    models::Models,
    runner::LoadedModel,
    settings::Preferences,
    slot::Slot,
};

#[derive(Debug, Clone, Default)]
pub struct Folders {
    /// Holds the vault and the log.
    pub home: PathBuf,
    pub models: PathBuf,
    /// Holds the `carrel-*` executables.
    pub workers: PathBuf,
    /// Where Linux's `sys` and `proc` are: `/`, or a recording of their sensors.
    pub sensors: PathBuf,
}

/// Its clones share one chat model, and one worker for the search models.
#[derive(Debug, Clone)]
pub struct Runtime {
    pub home: Home,
    pub models: Models,
    pub governor: Governor,
    pub encoders: Encoders,
    pub(crate) slot: Slot,
    pub(crate) sensors: PathBuf,
    /// The file that processes lock while they load a model.
    pub(crate) load_lock: PathBuf,
}

impl Runtime {
    /// Touches no file and starts no worker.
    pub fn new(Folders { home, models, workers, sensors }: Folders) -> Self {
        let (home, load_lock, store) =
            (Home::new(home), models.join(".load.lock"), Store::new(models));
        Self {
            encoders: Encoders::new(store.clone(), workers.clone()),
            models: Models { store, home: home.clone(), workers, measured: Default::default() },
            governor: Governor::new(),
            slot: Slot::new(),
            home,
            sensors,
            load_lock,
        }
    }

    /// Makes all work obey the meters, and never ends. `speed` stands in for the user's preference.
    pub async fn govern(&self, speed: Option<Speed>) -> Infallible {
        let started = Instant::now();
        loop {
            let speed = speed.unwrap_or_else(|| self.home.preferences().speed);
            self.governor.observe(&carrel_sensors::read(&self.sensors), speed, started.elapsed());
            if self.governor.now().unloads() {
                self.unload_idle(Duration::ZERO);
            }
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    }

    /// A new budget holds from the next question on.
    pub fn set_preferences(&self, preferences: Preferences) -> Result<()> {
        if preferences.memory_budget_bytes != self.home.preferences().memory_budget_bytes {
            self.unload_idle(Duration::ZERO);
        }
        self.home.set_preferences(preferences)
    }

    /// Whether the model in memory runs on a GPU.
    pub fn spares_the_processor(&self) -> bool {
        let on_gpu = |model: LoadedModel| {
            model.gpu.is_some() || (cfg!(target_os = "macos") && model.engine == "mlx")
        };
        self.slot.shown().is_some_and(|shown| on_gpu(shown.model))
    }

    /// Waits until the snapshots of the replies so far are written.
    pub async fn finish_saving(&self) {
        self.slot.queue().await;
    }

    /// Does background work that needs the processor, while the chat model isn't working and the
    /// meters allow it.
    pub async fn when_free<T>(&self, work: impl Future<Output = T>) -> T {
        self.governor.until(|now| now.allows_background()).await;
        let _turn = self.slot.wait_for_turn().await;
        work.await
    }

    /// Ends each worker that has been unused for `idle`. There is nothing left to save by then: each
    /// reply and each stretch of reading saves its state before it ends its turn.
    pub fn unload_idle(&self, idle: Duration) {
        if self.slot.unload_if_idle(idle, |_| true) | self.encoders.unload_if_idle(idle) {
            tracing::info!("hibernating");
            carrel_worker::release_free_memory();
        }
    }

    /// Ends all workers, once the work that has their turn has ended.
    pub async fn unload(&self) {
        *self.slot.queue().await = None;
        self.encoders.unload().await;
        carrel_worker::release_free_memory();
    }
}
