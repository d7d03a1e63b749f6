//! The stored message of a reply, kept up to date while the reply is written.

use std::time::{Duration, Instant};

use carrel_vault::{DocumentRow, NewMessage, Vault};
use serde::Serialize;

use super::{draft::Draft, excerpt::PagesRead, prompts};
use crate::{Details, ErrorCode, Job, Message, MessageState, Result, Role, Stats, Update};

/// A crash loses at most this much of a reply.
const SAVE_EVERY: Duration = Duration::from_secs(1);

pub(super) struct Record<'a> {
    pub vault: &'a Vault,
    pub documents: Vec<DocumentRow>,
    pub draft: Draft,
    pub read: PagesRead,
    pub forgotten_messages: usize,
    pub stats: Option<Stats>,
    /// The message as it stood: empty, unless this is a retry.
    before: &'a Message,
    job: &'a Job,
    saved_at: Option<Instant>,
}

impl<'a> Record<'a> {
    pub fn new(
        vault: &'a Vault,
        documents: Vec<DocumentRow>,
        before: &'a Message,
        job: &'a Job,
    ) -> Self {
        let (draft, read) = Default::default();
        Self {
            vault,
            documents,
            draft,
            read,
            forgotten_messages: 0,
            stats: None,
            before,
            job,
            saved_at: None,
        }
    }

    /// Changes the draft, and passes on the updates that come of it.
    pub fn edit(&mut self, change: impl FnOnce(&mut Draft) -> Vec<Update>) {
        let updates = change(&mut self.draft);
        if self.saved_at.is_none_or(|at| at.elapsed() > SAVE_EVERY) && !self.draft.text().is_empty()
        {
            // The last save reports whatever is wrong with the disk.
            self.save(&self.message(MessageState::Unfinished, None)).ok();
            self.saved_at = Some(Instant::now());
        }
        updates.into_iter().for_each(|update| self.job.send(update));
    }

    pub fn finish(mut self, ended: Result<MessageState>) -> Result<Message> {
        self.edit(|draft| draft.end(false));
        let (state, error) = match ended {
            Ok(state) => (state, None),
            Err(error) if self.draft.text().is_empty() && !self.before.text.is_empty() => {
                return Err(error);
            }
            Err(error) if error.code == ErrorCode::Stopped => (MessageState::Stopped, None),
            Err(error) => (MessageState::Failed, Some(error.message)),
        };
        tracing::info!(?state, "a reply ended");
        let mut message = self.message(state, error);
        if let Err(error) = self.save(&message) {
            message.details.state = MessageState::Failed;
            message.details.error =
                Some(format!("This reply could not be saved. {}", error.message));
        }
        Ok(message)
    }

    fn message(&self, state: MessageState, error: Option<String>) -> Message {
        let Draft { thinking, claims, citations, .. } = &self.draft;
        let refused = claims.first().is_some_and(|claim| prompts::is_refusal(&claim.text));
        let details = Details {
            state,
            error,
            thinking: Some(thinking.trim().to_owned()).filter(|thinking| !thinking.is_empty()),
            found: self.documents.is_empty() || (!refused && !citations.is_empty()),
            citations: citations.clone(),
            claims: claims.clone(),
            coverage: self.documents.iter().map(|document| self.read.coverage(document)).collect(),
            forgotten_messages: self.forgotten_messages,
            stats: self.stats.clone(),
        };
        Message { id: self.before.id, role: Role::Assistant, text: self.draft.text(), details }
    }

    fn save(&self, message: &Message) -> Result<()> {
        let details = to_json(&message.details);
        Ok(self
            .vault
            .update_message(message.id, &NewMessage { text: &message.text, details: &details })?)
    }
}

pub(super) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain structs always serialize")
}
