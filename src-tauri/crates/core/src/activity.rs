//! What this process knows of the library and its queue, beyond what the vault holds.

use std::collections::HashMap;

use carrel_job::Update;
use tokio::sync::watch;

#[derive(Debug, Clone, Default)]
pub(crate) struct Activity {
    pub now: watch::Sender<Now>,
    /// Tells the queue's lanes that files were queued or withdrawn.
    pub wake: watch::Sender<()>,
}

#[derive(Debug, Default)]
pub(crate) struct Now {
    /// The files that are being read, by id, with their progress.
    pub reading: HashMap<i64, Option<Update>>,
    pub done: u32,
    pub library_version: u32,
}

impl Activity {
    /// To be called after any change that was not made by working the queue off.
    pub fn changed(&self) {
        self.now.send_modify(|now| now.library_version += 1);
        self.wake.send_replace(());
    }
}
