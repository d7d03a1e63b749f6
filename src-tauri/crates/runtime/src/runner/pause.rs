//! Writing and choosing under the governor: saying why it is slow, and pausing and going on unaided.

use std::time::Duration;

use carrel_engine::{Choose, Chosen, Engine, Event, Finish, Generate, Outcome, Token};
use carrel_error::Result;
use carrel_job::Job;
use carrel_text::in_words;
use carrel_vault::{Owners, Vault};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::Runner;
use crate::governor::{Cause, Governor, Restraint};

/// In low-memory mode one batch can take minutes. A Stop waits this long, then ends the worker.
const PATIENCE: Duration = Duration::from_secs(3);

/// Where a paused state is saved, and whose it is.
pub(crate) type Keep<'a> = Option<(&'a Vault, &'a Owners)>;

impl Runner {
    /// Never ends as [`Finish::Paused`].
    pub async fn generate(
        &mut self,
        mut request: Generate,
        keep: Keep<'_>,
        job: &Job,
        stop: &CancellationToken,
        mut on_event: impl FnMut(Event),
    ) -> Result<Outcome> {
        let mut outcome = Outcome::default();
        loop {
            let (engine, watch) = self.watched(job, stop);
            let attempt = engine.generate(request.clone(), stop, &mut on_event);
            let Some(more) = watch.over(attempt).await else {
                engine.end().await;
                return Ok(Outcome { finish: Finish::Cancelled, ..outcome });
            };
            outcome.extend(more?);
            if outcome.finish != Finish::Paused {
                return Ok(outcome);
            }
            let new = &outcome.tokens[request.resumed..];
            request.prompt.tokens.extend(new);
            request.max_tokens -= new.len();
            request.resumed = outcome.tokens.len();
            if !self.pause(&request.prompt.tokens, keep, job, stop).await? {
                return Ok(Outcome { finish: Finish::Cancelled, ..outcome });
            }
        }
    }

    /// Never ends as [`Finish::Paused`]. After a Stop it gives no scores.
    pub async fn choose(
        &mut self,
        request: Choose,
        keep: Keep<'_>,
        job: &Job,
        stop: &CancellationToken,
        mut on_event: impl FnMut(Event),
    ) -> Result<Chosen> {
        let mut outcome = Outcome::default();
        loop {
            let (engine, watch) = self.watched(job, stop);
            let attempt = engine.choose(request.clone(), stop, &mut on_event);
            let Some(chosen) = watch.over(attempt).await.transpose()? else {
                engine.end().await;
                break;
            };
            outcome.extend(chosen.outcome);
            if outcome.finish != Finish::Paused {
                return Ok(Chosen { outcome, scores: chosen.scores });
            }
            if !self.pause(&request.prompt.tokens, keep, job, stop).await? {
                break;
            }
        }
        Ok(Chosen { outcome: Outcome { finish: Finish::Cancelled, ..outcome }, scores: Vec::new() })
    }

    fn watched<'a>(
        &'a mut self,
        job: &'a Job,
        stop: &'a CancellationToken,
    ) -> (&'a mut Engine, Watch<'a>) {
        let low_memory = self.fit().low_memory;
        let Self { engine, governor, told, .. } = self;
        (engine, Watch { governor, told, low_memory, job, stop })
    }

    /// Keeps what the state holds of `tokens` through a pause. False if a Stop ended the wait.
    async fn pause(
        &mut self,
        tokens: &[Token],
        keep: Keep<'_>,
        job: &Job,
        stop: &CancellationToken,
    ) -> Result<bool> {
        // The last token is evaluated again in any case, for its logits.
        let held = &tokens[..tokens.len() - 1];
        if let Some((vault, owners)) = keep {
            self.save(vault, held, owners, stop).await;
        }
        if stop.run_until_cancelled(self.sit_out(job)).await.transpose()?.is_none() {
            return Ok(false);
        }
        if let Some((vault, _)) = keep {
            self.restore(vault, held).await?;
        }
        Ok(true)
    }

    /// Waits until work may go on. Meanwhile the model's memory is given back if that is called for.
    async fn sit_out(&mut self, job: &Job) -> Result<()> {
        let mut now = self.governor.now();
        while now.pauses() {
            tell(&mut self.told, now, job);
            job.busy("Paused");
            if now.unloads() {
                self.engine.end().await;
            }
            now = self.governor.until(|next| *next != now).await;
        }
        if !self.engine.is_usable() {
            let needed = self.fitted.plan.fit.total_bytes;
            while carrel_sensors::memory().available_bytes < needed
                && !self.governor.now().overridden
            {
                job.busy(format!("Waiting for {} of memory", in_words(needed)));
                sleep(Duration::from_secs(1)).await;
            }
            job.busy("Loading the model");
            self.engine = self.launch.start(&self.governor).await?;
        }
        job.busy("Going on");
        Ok(())
    }
}

/// Attends one request to the engine.
struct Watch<'a> {
    governor: &'a Governor,
    told: &'a mut Option<&'static str>,
    low_memory: bool,
    job: &'a Job,
    stop: &'a CancellationToken,
}

impl Watch<'_> {
    /// Says why `work` is slow. Gives nothing if a Stop ran out of patience, and the worker must end.
    async fn over<T>(self, work: impl Future<Output = T>) -> Option<T> {
        let Self { governor, told, low_memory, job, stop } = self;
        let explain = async {
            loop {
                let now = governor.now();
                tell(told, now, job);
                governor.until(|next| *next != now).await;
            }
        };
        let give_up = async {
            stop.cancelled().await;
            sleep(PATIENCE).await;
        };
        tokio::select! {
            biased;
            never = explain => never,
            done = work => Some(done),
            () = give_up, if low_memory => None,
        }
    }
}

/// Says what has changed, of what the user would notice in this job.
fn tell(told: &mut Option<&'static str>, now: Restraint, job: &Job) {
    let concerns_it = !matches!(now.cause, Some(Cause::LowBattery | Cause::LowPower));
    let why = now.explanation().filter(|_| concerns_it);
    if std::mem::replace(told, why) != why {
        job.notice(why.unwrap_or("Carrel is back at its usual speed."));
    }
}
