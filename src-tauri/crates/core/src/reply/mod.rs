//! Replies: the question is stored first, and whatever is then written is kept, however it ends.

mod answer;
mod author;
mod checks;
mod draft;
mod evidence;
mod excerpt;
mod history;
mod lookup;
mod prompts;
mod read_ahead;
mod record;
mod remote;
mod retrieve;
mod sequel;
mod summary;
mod writer;

use std::sync::Arc;

use author::Author;
use carrel_vault::{NewMessage, Owners};
pub use history::Reading;
use history::{Request, exchanges};
use record::{Record, to_json};
use remote::Distant;
use writer::Writer;

use crate::{
    Carrel, ChatSetup, Depth, Details, Error, Job, Message, MessageState, Options, Result,
    SummaryLength, SummaryPlan, chats::title_from,
};

impl Carrel {
    /// An error means that nothing was stored. A reply that fails or is stopped is still a
    /// message, whose state says so.
    pub async fn ask(
        &self,
        chat: &str,
        question: &str,
        reading: Reading,
        options: &Options,
        job: &Job,
    ) -> Result<Message> {
        let request = Request { reading, ..Request::default() };
        let reply = self.add_exchange(chat, None, asked(question)?, &request)?;
        self.write_reply(chat, reply, None, options, job).await
    }

    /// Asks as if the chat had no history.
    pub(crate) async fn ask_alone(
        &self,
        chat: &str,
        question: &str,
        options: &Options,
        job: &Job,
    ) -> Result<Message> {
        let reply = self.add_exchange(
            chat,
            None,
            question,
            &Request { alone: true, ..Request::default() },
        )?;
        self.write_reply(chat, reply, None, options, job).await
    }

    /// Asks `question` in the place of the one that `reply` answers. That exchange, and all that
    /// followed it, stay as another version.
    pub async fn edit(
        &self,
        chat: &str,
        reply: i64,
        question: &str,
        options: &Options,
        job: &Job,
    ) -> Result<Message> {
        let reply = self.add_exchange(chat, Some(reply), asked(question)?, &Request::default())?;
        self.write_reply(chat, reply, None, options, job).await
    }

    /// Summarizes the chat's documents. Ends as [`Carrel::ask`] does.
    pub async fn summarize(
        &self,
        chat: &str,
        plan: SummaryPlan,
        options: &Options,
        job: &Job,
    ) -> Result<Message> {
        let vault = self.vault()?;
        vault.chat(chat)?;
        let title = match vault.chat_documents(chat)?.as_slice() {
            [] => return Err(Error::failed("There is nothing to summarize. Add a document first")),
            [document] => format!("Summary of {}", document.name),
            documents => format!("Summary of {} documents", documents.len()),
        };
        let plan = SummaryPlan { focus: plan.focus.trim().into(), ..plan };
        let mut asked = String::from(match plan.length {
            SummaryLength::Brief => "Summarize briefly",
            SummaryLength::Standard => "Summarize",
            SummaryLength::Sections => "Summarize by section",
        });
        if !plan.focus.is_empty() {
            asked += &format!(", with a focus on {}", plan.focus);
        }
        if vault.chat(chat)?.title.is_none() {
            vault.set_chat_title(chat, &title)?;
        }
        let reply = self.add_exchange(
            chat,
            None,
            &asked,
            &Request { summary: Some(plan), ..Request::default() },
        )?;
        self.write_reply(chat, reply, None, options, job).await
    }

    /// [`Carrel::retry_reply`], for the chat's last reply.
    pub async fn retry(&self, chat: &str, options: &Options, job: &Job) -> Result<Message> {
        let last = self.vault()?.messages(chat)?.pop();
        self.retry_reply(chat, last.ok_or_else(no_reply)?.id, options, job).await
    }

    /// Writes another version of a reply, which is taken back if it fails before its first word.
    /// A last reply with nothing to keep is written in place: one that is empty, or a summary that
    /// ended early and now goes on.
    pub async fn retry_reply(
        &self,
        chat: &str,
        reply: i64,
        options: &Options,
        job: &Job,
    ) -> Result<Message> {
        let vault = self.vault()?;
        let shown = exchanges(vault.messages(chat)?);
        let head = shown.last().ok_or_else(no_reply)?.reply.id;
        let old = shown.into_iter().find(|it| it.reply.id == reply).ok_or_else(no_reply)?;
        let goes_on =
            old.request.summary.is_some() && !matches!(old.reply.details.state, MessageState::Done);
        if reply == head && (old.reply.text.is_empty() || goes_on || old.request.alone) {
            return self.write_reply(chat, reply, None, options, job).await;
        }
        let new = self.add_exchange(chat, Some(reply), &old.question, &old.request)?;
        let written = self.write_reply(chat, new, Some(old.reply), options, job).await;
        if written.is_err() {
            vault.withdraw_exchange(new, head)?;
        }
        written
    }

    /// `retried` is the reply that this one is another version of.
    async fn write_reply(
        &self,
        chat: &str,
        id: i64,
        retried: Option<Message>,
        options: &Options,
        job: &Job,
    ) -> Result<Message> {
        let vault = self.vault()?;
        let row = vault.chat(chat)?;
        let setup = ChatSetup::of(&row);
        let (options, server) = setup.apply(options);
        let mut earlier = exchanges(vault.messages_up_to(chat, id)?);
        let mut last = earlier.pop().ok_or_else(no_reply)?;
        if let Some(retried) = retried {
            last.reply = Message { id, versions: last.reply.versions, ..retried };
        }
        if last.request.alone {
            earlier.clear();
        }
        let documents = vault.chat_documents(chat)?;
        let owners = Owners { chat: Some(chat.into()), documents: retrieve::ids(&documents) };
        let mut record = Record::new(&vault, documents, &last.reply, job);
        let _stop_on_lock = self.stop_on_lock(job);
        let _summarizing = last.request.summary.as_ref().map(|_| self.mark_summarizing());

        let prepare = async {
            if last.request.summary.is_none() && !record.documents.is_empty() {
                answer::find(
                    &self.finder,
                    &mut record,
                    &earlier,
                    &last.question,
                    Depth::Keywords,
                    job,
                )
                .await?;
            }
            if let Some(server) = server {
                return Ok(Author::Remote(Distant {
                    remote: self.remote(server)?,
                    server: server.clone(),
                }));
            }
            let (runner, chosen) = self.lease_for_reply(&options, job).await?;
            Ok(Author::Local { runner, chosen })
        };
        let author = match prepare.await {
            Ok(author) => author,
            Err(error) => return record.finish(Err(error)),
        };
        let mut writer =
            Writer::new(self, author, &mut record, &owners, &options, &setup.instructions, job);
        let ended = match &last.request.summary {
            Some(plan) => summary::write(&mut writer, plan, last.reply.details.state).await,
            None => answer::write(&mut writer, &self.finder, &earlier, &last, row.thinking).await,
        };
        let Writer { author, sequel, .. } = writer;
        let reply = record.finish(ended)?;
        if let (Some(sequel), Author::Local { runner, .. }) = (sequel, author) {
            sequel.start(runner, self.slot.clone(), Arc::clone(&vault), owners, reply.clone());
        }
        Ok(reply)
    }

    /// Stores the question with an empty reply, and gives that reply's id.
    fn add_exchange(
        &self,
        chat: &str,
        instead_of: Option<i64>,
        question: &str,
        request: &Request,
    ) -> Result<i64> {
        let vault = self.vault()?;
        let unfinished = Details {
            state: MessageState::Unfinished,
            summary: request.summary.clone(),
            ..Details::default()
        };
        let messages = [
            NewMessage { text: question, details: &to_json(request) },
            NewMessage { text: "", details: &to_json(&unfinished) },
        ];
        // The title goes first: a chat with none is not listed.
        if vault.chat(chat)?.title.is_none() {
            vault.set_chat_title(chat, &title_from(question))?;
        }
        Ok(vault.add_exchange(chat, instead_of, messages)?)
    }
}

fn asked(question: &str) -> Result<&str> {
    Some(question.trim())
        .filter(|it| !it.is_empty())
        .ok_or_else(|| Error::failed("The question is empty. Type one first"))
}

fn no_reply() -> Error {
    Error::failed("There is no reply to retry")
}
