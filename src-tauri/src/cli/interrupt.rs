//! One Ctrl-C ends any command, whatever it is waiting for.

use std::time::Duration;

use carrel_core::{Error, Job};
use tokio::{signal::ctrl_c, sync::watch, time::sleep};

use super::{progress::Display, terminal};

/// How long a command has to end by itself. Everything that it writes is safe to cut off.
const GRACE: Duration = Duration::from_millis(500);

/// Holds whether the command has something to keep, such as half a reply.
#[derive(Clone, Default)]
pub struct Interrupt(watch::Sender<bool>);

impl Interrupt {
    /// Runs work that heeds its job's stop, and is let finish its step and save what it has.
    pub async fn winding_up<T>(&self, work: impl Future<Output = T>) -> T {
        self.0.send_replace(true);
        let outcome = work.await;
        self.0.send_replace(false);
        outcome
    }

    /// A second Ctrl-C waits for nothing.
    pub async fn watch(self, job: Job, display: Display) {
        if ctrl_c().await.is_err() {
            return;
        }
        job.stop();
        let overdue = async {
            self.0.subscribe().wait_for(|winding_up| !winding_up).await.ok();
            sleep(GRACE).await;
        };
        tokio::select! {
            () = overdue => {
                display.clear();
                terminal::report(&Error::failed("Stopped"));
                carrel_worker::exit_now(1)
            }
            _ = ctrl_c() => carrel_worker::exit_now(130),
        }
    }
}
