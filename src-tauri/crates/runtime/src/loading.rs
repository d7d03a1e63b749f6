//! Starting an engine worker with settings that suit the machine.

use std::{fs, io, time::Instant};

use carrel_error::Result;
use carrel_job::{Job, blocking};
use carrel_models::{Installed, OnProgress, Store};
use carrel_text::in_words;

use crate::{
    encoders::Beside,
    options::{Options, Purpose},
    runner::{Launch, Runner},
    runtime::Runtime,
    slot::{Lease, Turn},
    soundness::Checking,
    speeds::Speeds,
};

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

    pub(crate) async fn replace(
        &self,
        old: Option<&mut Runner>,
        model: Installed,
        purpose: Purpose,
        options: &Options,
        job: &Job,
    ) -> Result<Runner> {
        let told = old.as_ref().and_then(|it| it.told);
        let _lock = self.make_room(old, job).await?;
        let runner = self.start_runner(model, purpose, options, job).await?;
        self.slot.show(Some(runner.describe()));
        Ok(Runner { told, ..runner })
    }

    /// Ends the old worker, and waits for the governor. While the lock is held no other process loads
    /// a model: two that checked free memory at the same moment would both find enough.
    pub(crate) async fn make_room(
        &self,
        old: Option<&mut Runner>,
        job: &Job,
    ) -> Result<io::Result<fs::File>> {
        if let Some(old) = old {
            old.engine.end().await;
        }
        self.slot.show(None);
        job.unless_stopped(self.governor.wait_out(job)).await?;
        let path = self.load_lock.clone();
        let lock = move || fs::File::create(path).and_then(|file| file.lock().map(|()| file));
        job.unless_stopped(blocking(lock)).await
    }

    /// Follows [`Self::make_room`].
    async fn start_runner(
        &self,
        model: Installed,
        purpose: Purpose,
        options: &Options,
        job: &Job,
    ) -> Result<Runner> {
        let fitted = self.models.fit_or_refuse(&model, purpose, options)?;
        let checked = model.clone();
        self.models
            .with_progress(job, move |store: &Store, on: OnProgress| {
                store.verify_changed(&checked, on)
            })
            .await?;

        job.busy("Loading the model");
        let (started, mut launch) = (Instant::now(), Launch::new(&self.models, &model, &fitted));
        let checking = if purpose == Purpose::Chat { options.checking } else { Checking::Never };
        let engine = self.start_soundly(&mut launch, &model, checking, job).await?;
        let threads = launch.load.threads;
        tracing::info!(engine = %model.engine, threads, took = ?started.elapsed(), "loaded a model");

        let place = engine.info().gpu.clone().unwrap_or(format!("{threads} threads"));
        let cached = fitted.plan.streaming.map_or(0, |it| it.cache_bytes >> 30);
        let speeds_key = format!("{} on {place}, {cached} GiB of experts", model.fingerprint);
        let measured = self.models.home.speeds().remove(&speeds_key);
        let throughput = || self.models.throughput(&fitted.setup.shape, model.engine);
        let speeds = measured.unwrap_or_else(|| Speeds::estimated(&fitted, throughput()));
        if fitted.plan.fit.low_memory {
            job.notice(format!(
                "{} takes {}, so it runs in low-memory mode, with its experts on disk. From an SSD, expect it to read about {} tokens a second and write about {}.",
                model.id,
                in_words(fitted.setup.shape.weight_bytes),
                roughly(speeds.reading),
                roughly(speeds.writing),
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
            speeds,
            speeds_key,
            fitted,
            asked: (purpose, options.context, options.memory_budget),
            launch,
            governor: self.governor.clone(),
            told: None,
        })
    }
}

/// To one significant digit, as an estimate deserves.
fn roughly(speed: f64) -> f64 {
    format!("{speed:.0e}").parse().unwrap_or(speed)
}
