//! Reads the meters each second, and tells the rest of the app how hard it may work.

mod policy;

use std::{
    convert::Infallible,
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use carrel_engine::Effort;
use policy::Policy;
use tokio::sync::watch;

use crate::{Carrel, Restraint, Speed};

#[derive(Debug, Clone)]
pub(crate) struct Governor {
    policy: Arc<Mutex<Policy>>,
    restraint: watch::Sender<Restraint>,
    effort: watch::Sender<Effort>,
}

impl Governor {
    pub fn new() -> Self {
        Self {
            policy: Arc::default(),
            restraint: watch::Sender::new(Restraint::NONE),
            effort: watch::Sender::default(),
        }
    }

    pub fn now(&self) -> Restraint {
        *self.restraint.borrow()
    }

    pub fn effort(&self) -> watch::Receiver<Effort> {
        self.effort.subscribe()
    }

    pub async fn until(&self, holds: impl Fn(&Restraint) -> bool) -> Restraint {
        let mut restraint = self.restraint.subscribe();
        *restraint.wait_for(holds).await.expect("`self` keeps the sender")
    }

    pub fn set_standing_in(&self, standing_in: bool) {
        self.change(|policy| policy.standing_in = standing_in);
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

impl Carrel {
    /// Makes all work obey the meters, and never ends. `speed` stands in for the user's preference.
    pub async fn govern(&self, speed: Option<Speed>) -> Infallible {
        let started = Instant::now();
        loop {
            let readings = carrel_sensors::read(&self.config.sensors);
            let speed = speed.unwrap_or_else(|| self.preferences().speed);
            self.governor.change(|policy| {
                policy.speed = speed;
                policy.observe(&readings, started.elapsed());
            });
            if self.governor.now().unloads() {
                self.unload_idle(Duration::ZERO);
            }
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    }

    /// Carries on whatever the meters say, until the machine has recovered. False obeys them again.
    pub fn override_governor(&self, overridden: bool) {
        self.governor.change(|policy| policy.overridden = overridden);
    }
}
