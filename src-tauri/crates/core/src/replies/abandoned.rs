//! Telling a summary that another process is writing from one that was left when the app ended.

use std::fs::File;

use carrel_error::Result;
use carrel_vault::decode;

use super::Replies;
use crate::api::{Details, MessageState};

const LOCK: &str = "summaries.lock";

impl Replies {
    /// The chats whose summary [`Replies::retry`] should go on with. None while any is being written.
    pub fn abandoned_summaries(&self) -> Result<Vec<String>> {
        let lock = File::create(self.runtime.home.path().join(LOCK)).ok();
        let Some(_lock) = lock.filter(|lock| lock.try_lock().is_ok()) else {
            return Ok(Vec::new());
        };
        let is_abandoned = |details: &str| {
            decode(details).is_ok_and(|Details { state, summary, .. }| {
                state == MessageState::Unfinished && summary.is_some()
            })
        };
        let last = self.access.vault()?.last_messages()?.into_iter();
        Ok(last.filter(|(_, details)| is_abandoned(details)).map(|(chat, _)| chat).collect())
    }

    /// Holds for as long as the file is open. With no data folder, there is no one to tell.
    pub(super) fn mark_summarizing(&self) -> Option<File> {
        File::create(self.runtime.home.path().join(LOCK))
            .ok()
            .filter(|lock| lock.lock_shared().is_ok())
    }
}
