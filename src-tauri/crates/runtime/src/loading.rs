//! Starting an engine worker with settings that suit the machine.

use std::{env, fs, time::Instant};

use carrel_engine::Load;
use carrel_error::Result;
use carrel_job::{Job, blocking};
use carrel_models::{Engine as EngineKind, Installed, OnProgress, Store};
use carrel_text::in_words;

use crate::{
    encoders::Beside,
    limit::{APPLE_SILICON, Fitted},
    options::{Options, Purpose},
    runner::{Launch, Runner},
    runtime::Runtime,
    slot::{Lease, Turn},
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

impl Runtime {
    /// Gets a model ready for chat, so that its faults show before a chat is made for it.
    pub async fn load_model(&self, options: &Options, job: &Job) -> Result<()> {
        self.lease_for_reply(options, job).await.map(drop)
    }

    /// Claims exactly the model that `options` ask for, for work that the user waits for.
    pub(crate) async fn lease(
        &self,
        options: &Options,
        purpose: Purpose,
        job: &Job,
    ) -> Result<Lease> {
        let model = self.models.resolve_model(options, job).await?;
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
    pub(crate) async fn replace(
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

    /// No other model may be in memory.
    async fn start_runner(
        &self,
        model: Installed,
        purpose: Purpose,
        options: &Options,
        job: &Job,
    ) -> Result<Runner> {
        job.unless_stopped(self.governor.wait_out(job)).await?;
        // Two processes that checked free memory at the same moment would both find enough.
        let lock_path = self.load_lock.clone();
        let lock = blocking(move || {
            fs::File::create(lock_path).and_then(|file| file.lock().map(|()| file))
        });
        let _lock = job.unless_stopped(lock).await?;
        let fitted = self.models.fit_or_refuse(&model, purpose, options)?;
        let checked = model.clone();
        self.models
            .with_progress(job, move |store: &Store, on: OnProgress| {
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
            workers: self.workers.clone(),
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
            self.encoders.allow(fitted.beside).await;
            if fitted.beside == Beside::None && self.models.store.search_models().is_some() {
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
