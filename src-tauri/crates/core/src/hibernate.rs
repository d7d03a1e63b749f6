//! Giving the model's memory back. The next question loads it again, and restores its snapshots.

use std::time::Duration;

use crate::Carrel;

/// How long a model stays in memory, unused, while the window can't be seen.
const IDLE_WHILE_HIDDEN: Duration = Duration::from_secs(60);

impl Carrel {
    /// Ends each model's worker that has been idle for long enough. Call it every few seconds.
    ///
    /// There is nothing left to save by then: each reply and each stretch of reading saves its
    /// state before it ends its turn.
    pub fn hibernate_if_idle(&self, hidden: bool) {
        let idle = Duration::from_secs(self.settings().unwrap_or_default().idle_seconds);
        self.unload_idle(if hidden { idle.min(IDLE_WHILE_HIDDEN) } else { idle });
    }

    pub(crate) fn unload_idle(&self, idle: Duration) {
        if self.slot.unload_if_idle(idle, |_| true) | self.finder.unload_if_idle(idle) {
            tracing::info!("hibernating");
            carrel_worker::release_free_memory();
        }
    }
}
