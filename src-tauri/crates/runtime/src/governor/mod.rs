//! Reads the meters each second, and tells the rest of the app how hard it may work.

mod policy;
mod restraint;

use std::{
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use carrel_engine::Effort;
use carrel_job::Job;
use carrel_sensors::Readings;
use policy::Policy;
pub use restraint::{Cause, Restraint, Speed};
use tokio::sync::watch;

#[derive(Debug, Clone)]
pub struct Governor {
    policy: Arc<Mutex<Policy>>,
    restraint: watch::Sender<Restraint>,
    effort: watch::Sender<Effort>,
}

impl Governor {
    pub(crate) fn new() -> Self {
        Self {
            policy: Arc::default(),
            restraint: watch::Sender::new(Restraint::NONE),
            effort: watch::Sender::default(),
        }
    }

    pub fn now(&self) -> Restraint {
        *self.restraint.borrow()
    }

    pub(crate) fn effort(&self) -> watch::Receiver<Effort> {
        self.effort.subscribe()
    }

    pub async fn until(&self, holds: impl Fn(&Restraint) -> bool) -> Restraint {
        let mut restraint = self.restraint.subscribe();
        *restraint.wait_for(holds).await.expect("`self` keeps the sender")
    }

    pub(crate) fn set_standing_in(&self, standing_in: bool) {
        self.change(|policy| policy.standing_in = standing_in);
    }

    /// Waits until a pause is over, and says why.
    pub async fn wait_out(&self, job: &Job) {
        if let Some(why) = self.now().explanation().filter(|_| self.now().pauses()) {
            job.notice(why);
            job.busy("Paused");
            self.until(|now| !now.pauses()).await;
        }
    }

    /// Carries on whatever the meters say, until the machine has recovered. False obeys them again.
    pub fn set_overridden(&self, overridden: bool) {
        self.change(|policy| policy.overridden = overridden);
    }

    pub(crate) fn observe(&self, readings: &Readings, speed: Speed, now: Duration) {
        self.change(|policy| {
            policy.speed = speed;
            policy.observe(readings, now);
        });
    }

    fn change(&self, change: impl FnOnce(&mut Policy)) {
        let mut policy = self.policy.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut policy);
        let restraint = policy.restraint();
        if restraint != self.now() {
            tracing::info!(cause = ?restraint.cause, restraint.percent, "the governor changed course");
            self.restraint.send_replace(restraint);
            self.effort.send_replace(match restraint.percent {
                0 => Effort::Pause,
                100 => Effort::Full,
                percent => Effort::Percent(percent),
            });
        }
    }
}
