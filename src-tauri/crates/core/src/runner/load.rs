//! Starting an engine worker with settings that suit the machine.

use std::{fs, path::Path, time::Instant};

use carrel_engine::{Engine, Load};
use carrel_models::Installed;

use super::{Purpose, Runner};
use crate::{Config, EngineKind, Error, Result, carrel::blocking, models::APPLE_SILICON};

/// A CPU would take many minutes to read more, and the state's memory grows with it.
const CONTEXT: usize = if APPLE_SILICON { 32_768 } else { 16_384 };

/// How long reading may take and still feel quick.
const QUICK_SECONDS: f64 = 20.0;
/// Reading speed is about this many tokens a second, divided by the gigabytes of weights.
const SPEED_OF_A_CORE: f64 = 60.0;
const SPEED_OF_MLX_ON_A_CPU: f64 = 1.0;
const SPEED_OF_APPLE_SILICON: f64 = 1000.0;

impl Runner {
    pub(super) async fn load(config: &Config, model: Installed, purpose: Purpose) -> Result<Self> {
        // Two processes that checked free memory at the same moment would both find enough.
        let lock_path = config.models.join(".load.lock");
        let _lock = blocking(move || {
            fs::File::create(lock_path).and_then(|file| file.lock().map(|()| file))
        })
        .await;

        let gigabytes = size(&model.path) as f64 / 1e9;
        let free = carrel_sensors::memory().available_bytes as f64 / 1e9;
        if gigabytes > free {
            return Err(Error::failed(format!(
                "{} needs {gigabytes:.1} GB of memory, and {free:.1} GB is free. \
                 Close other programs, or choose a smaller model",
                model.id
            )));
        }

        let started = Instant::now();
        let threads = carrel_sensors::compute_threads();
        let load = Load {
            path: model.path.clone(),
            context: CONTEXT,
            threads,
            quantize_kv: purpose == Purpose::Chat,
        };
        let engine =
            Engine::start(&config.workers, &format!("carrel-{}", model.engine), load).await;
        let engine = engine.map_err(|error| Error::from(error).about(&model.id))?;
        tracing::info!(engine = %model.engine, threads, took = ?started.elapsed(), "loaded a model");

        let speed = match model.engine {
            _ if APPLE_SILICON => SPEED_OF_APPLE_SILICON,
            EngineKind::Llama => SPEED_OF_A_CORE * threads as f64,
            EngineKind::Mlx => SPEED_OF_MLX_ON_A_CPU,
        };
        Ok(Self {
            engine,
            model,
            quick_tokens: (QUICK_SECONDS * speed / gigabytes) as usize,
            purpose,
        })
    }
}

/// The bytes of a file, or of the files in a folder.
fn size(path: &Path) -> u64 {
    let length = |path: &Path| fs::metadata(path).map_or(0, |file| file.len());
    match fs::read_dir(path) {
        Ok(entries) => entries.flatten().map(|entry| length(&entry.path())).sum(),
        Err(_) => length(path),
    }
}
