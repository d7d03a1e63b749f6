//! When the user, or a job of theirs, was last active.

use std::{
    sync::{Mutex, PoisonError},
    time::{Duration, SystemTime},
};

/// By the wall clock, which runs on while the computer sleeps.
pub struct Presence(Mutex<SystemTime>);

impl Presence {
    pub fn new() -> Self {
        Self(Mutex::new(SystemTime::now()))
    }

    pub fn note(&self) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = SystemTime::now();
    }

    pub fn away_for(&self) -> Duration {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).elapsed().unwrap_or_default()
    }
}
