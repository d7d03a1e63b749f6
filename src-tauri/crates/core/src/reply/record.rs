//! The stored message of a reply, kept up to date while the reply is written.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use carrel_vault::{DocumentRow, NewMessage, Vault};
use serde::Serialize;

use super::{
    draft::Draft,
    evidence::Evidence,
    excerpt::{Excerpt, PagesRead},
    lookup::Lookup,
    prompts,
};
use crate::{
    Citation, Details, ErrorCode, Job, Message, MessageState, Result, Role, StandIn, Stats, Update,
};

/// A crash loses at most this much of a reply.
const SAVE_EVERY: Duration = Duration::from_secs(1);

pub(super) struct Record<'a> {
    pub vault: &'a Arc<Vault>,
    pub documents: Vec<DocumentRow>,
    pub draft: Draft,
    pub read: PagesRead,
    pub forgotten_messages: usize,
    pub stats: Option<Stats>,
    pub unknown: Vec<String>,
    pub stand_ins: Vec<StandIn>,
    pub server: Option<String>,
    best_passages: Vec<Citation>,
    /// Empty, or in a retry the reply that stands if this one fails before its first word.
    before: &'a Message,
    job: &'a Job,
    saved_at: Option<Instant>,
}

impl<'a> Record<'a> {
    pub fn new(
        vault: &'a Arc<Vault>,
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
            unknown: Vec::new(),
            stand_ins: Vec::new(),
            server: None,
            best_passages: Vec::new(),
            before,
            job,
            saved_at: None,
        }
    }

    pub fn evidence(&self, excerpts: &[Excerpt], question: &str) -> Evidence {
        Evidence::new(excerpts, question).among(Lookup::new(self.vault, &self.documents))
    }

    /// Shows them now, and offers them again if no answer is found.
    pub fn show_passages(&mut self, passages: Vec<Citation>) {
        self.best_passages.clone_from(&passages);
        self.job.send(Update::Passages { passages });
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
        let found = self.documents.is_empty() || (!refused && !citations.is_empty());
        let details = Details {
            state,
            error,
            thinking: Some(thinking.trim().to_owned()).filter(|thinking| !thinking.is_empty()),
            found,
            nearest: if found { Vec::new() } else { self.best_passages.clone() },
            unknown: self.unknown.clone(),
            summary: self.before.details.summary.clone(),
            citations: citations.clone(),
            claims: claims.clone(),
            coverage: self.documents.iter().map(|document| self.read.coverage(document)).collect(),
            forgotten_messages: self.forgotten_messages,
            stand_ins: self.stand_ins.clone(),
            server: self.server.clone(),
            stats: self.stats.clone(),
        };
        Message {
            id: self.before.id,
            role: Role::Assistant,
            text: self.draft.text(),
            versions: self.before.versions.clone(),
            details,
        }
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
