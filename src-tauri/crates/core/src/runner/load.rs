//! Starting an engine worker with settings that suit the machine.

use std::{env, fs, time::Instant};

use carrel_engine::{Engine, Load};
use carrel_models::{Installed, OnProgress, Store};

use super::{Purpose, Runner, pause, room::Fitted};
use crate::{
    Carrel, EngineKind, Error, Job, Options, Result, carrel::blocking, in_words,
    models::APPLE_SILICON,
};

/// How long reading may take and still feel quick.
const QUICK_SECONDS: f64 = 20.0;
/// Bytes of weights that are multiplied by in a second, for one token, while reading.
const READING_ON_A_CORE: f64 = 60e9;
const READING_ON_MLX_ON_A_CPU: f64 = 1e9;
const READING_ON_APPLE_SILICON: f64 = 1000e9;
/// Bytes a second from memory while writing, and in small pieces from an SSD.
const WRITING: f64 = 20e9;
const DISK: f64 = 1.5e9;

impl Carrel {
    /// No other model may be in memory.
    pub(super) async fn start_runner(
        &self,
        model: Installed,
        purpose: Purpose,
        options: &Options,
        job: &Job,
    ) -> Result<Runner> {
        job.unless_stopped(pause::wait_out(&self.governor, job)).await?;
        // Two processes that checked free memory at the same moment would both find enough.
        let lock_path = self.config.models.join(".load.lock");
        let lock = blocking(move || {
            fs::File::create(lock_path).and_then(|file| file.lock().map(|()| file))
        });
        let _lock = job.unless_stopped(lock).await?;
        let fitted = self.fit_or_refuse(&model, purpose, options)?;
        let checked = model.clone();
        self.with_progress(job, move |store: &Store, on: OnProgress| {
            store.verify_changed(&checked, on)
        })
        .await?;

        job.busy("Loading the model");
        let (started, threads) = (Instant::now(), carrel_sensors::compute_threads());
        let load = Load {
            path: model.path.clone(),
            context: fitted.plan.fit.context,
            threads,
            gpu: env::var_os("CARREL_GPU").is_none_or(|it| it != "off"),
            quantize_kv: fitted.setup.quantize_kv,
            has_experts: fitted.setup.shape.experts.is_some(),
            streaming: fitted.plan.streaming,
        };
        let mut launch = Launch {
            workers: self.config.workers.clone(),
            name: format!("carrel-{}", model.engine),
            load,
        };
        let mut engine = job.unless_stopped(launch.start(&self.governor)).await?;
        if engine.is_err() && launch.give_up_gpu() {
            engine = job.unless_stopped(launch.start(&self.governor)).await?;
            if engine.is_ok() {
                job.notice(
                    "The graphics processor could not take this model, so it runs without it.",
                );
            }
        }
        let engine = engine.map_err(|error| error.about(&model.id))?;
        tracing::info!(engine = %model.engine, threads, took = ?started.elapsed(), "loaded a model");

        let [reading, writing] = expected_speeds(&fitted, threads);
        if fitted.plan.fit.low_memory {
            job.notice(format!(
                "{} takes {}, so it runs in low-memory mode, with its experts on disk. From an SSD, expect it to read about {} tokens a second and write about {}.",
                model.id,
                in_words(fitted.setup.shape.weight_bytes),
                roughly(reading),
                roughly(writing),
            ));
        }
        if purpose == Purpose::Chat {
            self.finder.allow_models(fitted.with_search).await;
            if !fitted.with_search && self.store.search_models().is_some() {
                job.notice(
                    "The search models don't fit beside this model, so search uses keywords alone.",
                );
            }
        }
        Ok(Runner {
            engine,
            model,
            quick_tokens: (QUICK_SECONDS * reading) as usize,
            fitted,
            asked: (purpose, options.context, options.memory_budget),
            launch,
            governor: self.governor.clone(),
            told: None,
        })
    }
}

/// All that it takes to start the same worker again.
#[derive(Debug)]
pub(super) struct Launch {
    workers: std::path::PathBuf,
    name: String,
    load: Load,
}

impl Launch {
    /// False unless this is a package with Vulkan, and that was tried.
    fn give_up_gpu(&mut self) -> bool {
        self.workers.join("gpu").is_dir() && std::mem::take(&mut self.load.gpu)
    }

    pub async fn start(&self, governor: &crate::governor::Governor) -> Result<Engine> {
        let mut engine = Engine::start(&self.workers, &self.name, self.load.clone())
            .await
            .map_err(Error::from)?;
        engine.obey(governor.effort());
        Ok(engine)
    }
}

/// Tokens a second, reading and writing.
fn expected_speeds(Fitted { setup, plan, .. }: &Fitted, threads: usize) -> [f64; 2] {
    let reading = match setup.engine {
        _ if APPLE_SILICON => READING_ON_APPLE_SILICON,
        EngineKind::Llama => READING_ON_A_CORE * threads as f64,
        EngineKind::Mlx => READING_ON_MLX_ON_A_CPU,
    };
    let active = setup.shape.active_bytes() as f64;
    let [per_read, per_written] =
        setup.shape.experts.zip(plan.streaming).map_or([0.0; 2], |(experts, streaming)| {
            let missing = experts.bytes.saturating_sub(streaming.cache_bytes) as f64;
            [missing / streaming.batch as f64, missing * experts.used as f64 / experts.count as f64]
        });
    [active / reading + per_read / DISK, active / reading.min(WRITING) + per_written / DISK]
        .map(f64::recip)
}

/// To one significant digit, as an estimate deserves.
fn roughly(speed: f64) -> f64 {
    format!("{speed:.0e}").parse().unwrap_or(speed)
}
