//! Having an answer written, and storing it as a message.

use carrel_answer::{
    Answer, Corpus, Desk, Exchange, Question, Reading, Summarizing, Survey, scope,
};
use carrel_error::Result;
use carrel_job::Job;
use carrel_runtime::Options;
use carrel_search::{Entailment, Shelf};
use carrel_text::some_of;
use carrel_vault::{NewMessage, Owners, Vault, decode};

use super::{Replies, no_reply, unread};
use crate::{
    api::{ChatSetup, Details, Message, MessageState},
    stored::{Pair, Request, encode, pairs, worded},
    tables::Surveying,
};

/// Where the writing of a reply starts.
pub(super) enum Start {
    Afresh,
    /// As another version of this one.
    InsteadOf(Box<Message>),
    AtItsEnd,
}

impl Replies {
    /// Writes the reply `id`. If there is a reply with text to fall back on, a failure before the
    /// first word is an error.
    pub(super) async fn write(
        &self,
        chat: &str,
        id: i64,
        start: Start,
        options: &Options,
        job: &Job,
    ) -> Result<Message> {
        let vault = self.access.vault()?;
        let row = vault.chat(chat)?;
        let setup: ChatSetup = decode(&row.setup)?;
        let mut earlier = pairs(vault.messages_up_to(chat, id)?)?;
        let pair = earlier.pop().ok_or_else(no_reply)?;
        let earlier = Vec::from_iter(earlier.into_iter().map(Exchange::from));
        let before = if let Start::InsteadOf(other) = &start { other } else { &pair.reply };
        let begun = matches!(start, Start::AtItsEnd).then(|| Exchange::from(pair.clone()));
        let queued = vault.imports_for(Some(chat), row.collection.as_deref())?;
        let mut place = Place {
            vault: &vault,
            pair: &pair,
            notes: unread::notes(&queued).collect(),
            table: None,
        };

        let _stop_on_lock = self.access.stop_on_lock(job);
        let mut shelf = Shelf::new(&self.finder, &vault, vault.chat_documents(chat)?, job);
        let named = scope(&pair.question, shelf.sources());
        if pair.request.summary.is_none() && named.len() < shelf.sources().len() {
            let files = Vec::from_iter(named.iter().map(|it| it.name.clone()));
            place
                .notes
                .push(format!("This goes only by {}, which the question names.", some_of(&files)));
            shelf = shelf.narrowed(|id| named.iter().any(|it| it.id == id));
        }
        let judge = Entailment::new(&self.finder, job);
        // The last save reports whatever is wrong with the disk.
        let keep = |answer: &Answer| drop(place.store(answer));
        if let Some(draft) = &pair.request.draft {
            return Ok(place.finish(&carrel_answer::check(&shelf, &judge, draft, job, &keep).await));
        }
        let is_question = pair.request.summary.is_none() && pair.request.reading == Reading::Auto;
        if let Some(survey) = Survey::of(&pair.question, shelf.sources()).filter(|_| is_question) {
            let begun = before.details.table.as_deref().filter(|_| !before.is_finished());
            let asked = Surveying {
                survey,
                chat,
                question: &pair.question,
                setup: &setup,
                shelf: &shelf,
                begun,
            };
            let (table, answer) = self.tables.survey(asked, options, job).await?;
            return Ok(Place { table: Some(table), ..place }.finish(&answer));
        }
        let owners = Some(Owners { chat: Some(chat.into()), documents: shelf.ids().into() });
        let mut author = self.chats.author(&setup, options, owners, job)?;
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
            let (checklists, anew) =
                (&self.checklists.list()?, before.details.state == MessageState::Done);
            carrel_answer::summarize(desk, Summarizing { plan, checklists, anew }).await
        } else if let Some(plan) = pair.request.timeline {
            carrel_answer::timeline(desk, plan.only_quotes).await
        } else {
            let question = Question {
                text: &pair.question,
                earlier: &earlier,
                reading: pair.request.reading,
                thinking: row.thinking,
                is_terse: false,
                insists: !before.text.is_empty(),
                begun: begun.as_ref(),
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
    /// The id of the table that holds each document's answer.
    table: Option<String>,
}

impl Place<'_> {
    fn message(&self, answer: &Answer) -> Message {
        let details = Details {
            summary: self.pair.request.summary.clone(),
            is_draft: self.pair.request.draft.is_some(),
            notes: [&self.notes[..], &answer.notes].concat(),
            table: self.table.clone(),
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
