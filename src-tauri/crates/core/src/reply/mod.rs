//! Replies: the question is stored first, and whatever is then written is kept, however it ends.

mod answer;
mod draft;
mod evidence;
mod excerpt;
mod history;
mod prompts;
mod read_ahead;
mod record;
mod retrieve;
mod sequel;
mod summary;
mod writer;

use carrel_vault::{NewMessage, Owners};
pub use history::Reading;
use history::{Request, exchanges};
use record::{Record, to_json};
use writer::Writer;

use crate::{
    Carrel, Details, Error, Job, Message, MessageState, Options, Result, chats::title_from,
    runner::Purpose,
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
        let question = question.trim();
        if question.is_empty() {
            return Err(Error::failed("The question is empty. Type one first"));
        }
        self.add_exchange(
            chat,
            question,
            &title_from(question),
            &Request { reading, ..Request::default() },
        )?;
        self.retry(chat, options, job).await
    }

    /// Summarizes each of the chat's documents. Ends as [`Carrel::ask`] does.
    pub async fn summarize(&self, chat: &str, options: &Options, job: &Job) -> Result<Message> {
        let vault = self.vault()?;
        vault.chat(chat)?;
        let title = match vault.chat_documents(chat)?.as_slice() {
            [] => return Err(Error::failed("There is nothing to summarize. Add a document first")),
            [document] => format!("Summary of {}", document.name),
            documents => format!("Summary of {} documents", documents.len()),
        };
        self.add_exchange(
            chat,
            "Summarize",
            &title,
            &Request { summary: true, ..Request::default() },
        )?;
        self.retry(chat, options, job).await
    }

    /// Writes the chat's last reply anew. The old one stays if the new one fails before its first word.
    pub async fn retry(&self, chat: &str, options: &Options, job: &Job) -> Result<Message> {
        let vault = self.vault()?;
        let thinking = vault.chat(chat)?.thinking;
        let mut earlier = exchanges(vault.messages(chat)?);
        let last = earlier.pop().ok_or_else(|| Error::failed("There is no reply to retry"))?;
        let documents = vault.chat_documents(chat)?;
        let owners = Owners {
            chat: Some(chat.into()),
            documents: documents.iter().map(|document| document.id.clone()).collect(),
        };
        let mut record = Record::new(&vault, documents, &last.reply, job);

        let _stop_on_lock = self.stop_on_lock(job);
        let runner = match self.lease(options, Purpose::Chat, job).await {
            Ok(runner) => runner,
            Err(error) => return record.finish(Err(error)),
        };
        let mut writer = Writer::new(runner, &self.slot, &mut record, options, job);
        let ended = if last.request.summary {
            summary::write(&mut writer).await
        } else {
            answer::write(&mut writer, &earlier, &last, thinking).await
        };

        let Writer { runner, sequel, .. } = writer;
        let reply = record.finish(ended)?;
        if let Some(sequel) = sequel {
            sequel.start(runner, self.slot.clone(), vault, owners, reply.clone());
        }
        Ok(reply)
    }

    fn add_exchange(
        &self,
        chat: &str,
        question: &str,
        title: &str,
        request: &Request,
    ) -> Result<()> {
        let vault = self.vault()?;
        let unfinished = Details { state: MessageState::Unfinished, ..Details::default() };
        let reply = NewMessage { text: "", details: &to_json(&unfinished) };
        vault.add_exchange(
            chat,
            &NewMessage { text: question, details: &to_json(request) },
            &reply,
        )?;
        if vault.chat(chat)?.title.is_none() {
            vault.set_chat_title(chat, title)?;
        }
        Ok(())
    }
}
