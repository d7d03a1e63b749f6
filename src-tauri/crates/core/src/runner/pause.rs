//! Generating under the governor: saying why it is slow, and pausing and going on unaided.

use std::time::Duration;

use carrel_engine::{Event, Finish, Generate, Outcome};
use carrel_vault::{Owners, Vault};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::Runner;
use crate::{Cause, Job, Restraint, Result, governor::Governor, in_words};

/// In low-memory mode one batch can take minutes. A Stop waits this long, then ends the worker.
const PATIENCE: Duration = Duration::from_secs(3);

/// Where a paused state is saved, and whose it is.
pub(crate) type Keep<'a> = Option<(&'a Vault, &'a Owners)>;

pub(crate) async fn wait_out(governor: &Governor, job: &Job) {
    if let Some(why) = governor.now().explanation().filter(|_| governor.now().pauses()) {
        job.notice(why);
        job.busy("Paused");
        governor.until(|now| !now.pauses()).await;
    }
}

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
        let mut outcome = self.attempt(request.clone(), job, stop, &mut on_event).await?;
        while outcome.finish == Finish::Paused {
            let new = &outcome.tokens[request.resumed..];
            request.prompt.tokens.extend(new);
            request.max_tokens -= new.len();
            request.resumed = outcome.tokens.len();
            // The last token is evaluated again in any case, for its logits.
            let held = &request.prompt.tokens[..request.prompt.tokens.len() - 1];
            if let Some((vault, owners)) = keep {
                self.save(vault, held, owners, stop).await;
            }
            if stop.run_until_cancelled(self.sit_out(job)).await.transpose()?.is_none() {
                return Ok(Outcome { finish: Finish::Cancelled, ..outcome });
            }
            if let Some((vault, _)) = keep {
                self.restore(vault, held).await?;
            }
            outcome.extend(self.attempt(request.clone(), job, stop, &mut on_event).await?);
        }
        Ok(outcome)
    }

    async fn attempt(
        &mut self,
        request: Generate,
        job: &Job,
        stop: &CancellationToken,
        on_event: impl FnMut(Event),
    ) -> Result<Outcome> {
        let Self { engine, governor, told, fitted, .. } = self;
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
            outcome = engine.generate(request, stop, on_event) => return Ok(outcome?),
            () = give_up, if fitted.plan.fit.low_memory => {}
        }
        engine.end().await;
        Ok(Outcome { finish: Finish::Cancelled, ..Outcome::default() })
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

/// Says what has changed, of what the user would notice in this job.
fn tell(told: &mut Option<&'static str>, now: Restraint, job: &Job) {
    let concerns_it = !matches!(now.cause, Some(Cause::LowBattery | Cause::LowPower));
    let why = now.explanation().filter(|_| concerns_it);
    if std::mem::replace(told, why) != why {
        job.notice(why.unwrap_or("Carrel is back at its usual speed."));
    }
}
