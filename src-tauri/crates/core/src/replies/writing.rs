//! Having an answer written, and storing it as a message.

use std::sync::Arc;

use carrel_answer::{Answer, Author, Desk, Exchange, Question};
use carrel_error::Result;
use carrel_job::Job;
use carrel_runtime::{LocalAuthor, Options, RemoteAuthor};
use carrel_search::{Entailment, Shelf};
use carrel_vault::{NewMessage, Owners, Vault, decode};

use super::{Replies, no_reply, unread};
use crate::{
    api::{ChatSetup, Details, Message, MessageState},
    stored::{Pair, Request, encode, pairs, worded},
};

impl Replies {
    /// Writes the reply `id`. `retried` is the reply that this one is another version of. If there
    /// is a reply with text to fall back on, a failure before the first word is an error.
    pub(super) async fn write(
        &self,
        chat: &str,
        id: i64,
        retried: Option<Message>,
        options: &Options,
        job: &Job,
    ) -> Result<Message> {
        let vault = self.access.vault()?;
        let row = vault.chat(chat)?;
        let setup: ChatSetup = decode(&row.setup)?;
        let mut earlier = pairs(vault.messages_up_to(chat, id)?)?;
        let pair = earlier.pop().ok_or_else(no_reply)?;
        let earlier = Vec::from_iter(earlier.into_iter().map(Exchange::from));
        let before = retried.as_ref().unwrap_or(&pair.reply);
        let queued = vault.imports_for(Some(chat), row.collection.as_deref())?;
        let place = Place { vault: &vault, pair: &pair, notes: unread::notes(&queued).collect() };

        let _stop_on_lock = self.access.stop_on_lock(job);
        let shelf = Shelf::new(&self.finder, &vault, vault.chat_documents(chat)?, job);
        let judge = Entailment::new(&self.finder, job);
        // The last save reports whatever is wrong with the disk.
        let keep = |answer: &Answer| drop(place.store(answer));
        if let Some(draft) = &pair.request.draft {
            return Ok(place.finish(&carrel_answer::check(&shelf, &judge, draft, job, &keep).await));
        }
        let mut author: Box<dyn Author> = match setup.apply(options) {
            (options, Some(server)) => Box::new(RemoteAuthor::new(
                server.clone(),
                self.chats.remote(server, job)?,
                options,
            )),
            (options, None) => {
                let owners =
                    Some(Owners { chat: Some(chat.into()), documents: shelf.ids().into() });
                let (runtime, vault) = (self.runtime.clone(), Arc::clone(&vault));
                Box::new(LocalAuthor::new(runtime, vault, owners, options, job.clone()))
            }
        };
        let desk = Desk {
            corpus: &shelf,
            author: &mut *author,
            instructions: &setup.instructions,
            job,
            judge: &judge,
            keep: &keep,
        };
        let answer = if let Some(plan) = &pair.request.summary {
            let _summarizing = self.mark_summarizing();
            let answer =
                carrel_answer::summarize(desk, plan, before.details.state == MessageState::Done);
            answer.await
        } else {
            let question = Question {
                text: &pair.question,
                earlier: &earlier,
                reading: pair.request.reading,
                thinking: row.thinking,
                is_terse: false,
                insists: !before.text.is_empty(),
            };
            carrel_answer::ask(desk, question).await
        };
        match answer.ending.error() {
            Some(error) if answer.text.is_empty() && !before.text.is_empty() => Err(error),
            _ => Ok(place.finish(&answer)),
        }
    }
}

/// Where in the vault an answer goes.
struct Place<'a> {
    vault: &'a Vault,
    pair: &'a Pair,
    /// What the answer can't know that it lacks.
    notes: Vec<String>,
}

impl Place<'_> {
    fn message(&self, answer: &Answer) -> Message {
        let details = Details {
            summary: self.pair.request.summary.clone(),
            is_draft: self.pair.request.draft.is_some(),
            notes: [&self.notes[..], &answer.notes].concat(),
            ..answer.into()
        };
        Message { text: answer.text.clone(), details, ..self.pair.reply.clone() }
    }

    fn store(&self, answer: &Answer) -> Result<()> {
        let (Pair { question_id, question, request, .. }, vault) = (self.pair, self.vault);
        let Message { id, text, details, .. } = self.message(answer);
        vault.update_message(id, &NewMessage { text: &text, details: &encode(&details) })?;
        let request = encode(&Request { passages: answer.given.clone(), ..request.clone() });
        Ok(vault.update_message(*question_id, &NewMessage { text: question, details: &request })?)
    }

    fn finish(&self, answer: &Answer) -> Message {
        let mut message = self.message(answer);
        tracing::info!(state = ?message.details.state, "a reply ended");
        if let Err(error) = self.store(answer) {
            message.details.state = MessageState::Failed;
            message.details.error = Some(format!("This reply could not be saved. {error}"));
        }
        worded(message)
    }
}
