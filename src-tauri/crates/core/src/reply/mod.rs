//! Replies: the question is stored first, and whatever is then written is kept, however it ends.

mod answer;
mod checks;
mod draft;
mod evidence;
mod excerpt;
mod history;
mod lookup;
mod prompts;
mod read_ahead;
mod record;
mod retrieve;
mod sequel;
mod summary;
mod writer;

use std::sync::Arc;

use carrel_vault::{NewMessage, Owners};
pub use history::Reading;
use history::{Request, exchanges};
use record::{Record, to_json};
use writer::Writer;

use crate::{
    Carrel, Depth, Details, Error, Job, Message, MessageState, Options, Result, SummaryLength,
    SummaryPlan, chats::title_from,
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
        let request = Request { reading, ..Request::default() };
        self.add_exchange(chat, question, &title_from(question), &request)?;
        self.retry(chat, options, job).await
    }

    /// Asks as if the chat had no history.
    pub(crate) async fn ask_alone(
        &self,
        chat: &str,
        question: &str,
        options: &Options,
        job: &Job,
    ) -> Result<Message> {
        let request = Request { alone: true, ..Request::default() };
        self.add_exchange(chat, question, &title_from(question), &request)?;
        self.retry(chat, options, job).await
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
        self.add_exchange(
            chat,
            &asked,
            &title,
            &Request { summary: Some(plan), ..Request::default() },
        )?;
        self.retry(chat, options, job).await
    }

    /// Writes the chat's last reply anew, or goes on with a summary that ended early. The old
    /// reply stays if the new one fails before its first word.
    pub async fn retry(&self, chat: &str, options: &Options, job: &Job) -> Result<Message> {
        let vault = self.vault()?;
        let thinking = vault.chat(chat)?.thinking;
        let mut earlier = exchanges(vault.messages(chat)?);
        let last = earlier.pop().ok_or_else(|| Error::failed("There is no reply to retry"))?;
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
                let question = &last.question;
                answer::find(&self.finder, &mut record, &earlier, question, Depth::Keywords, job)
                    .await?;
            }
            self.lease_for_reply(options, job).await
        };
        let runner = match prepare.await {
            Ok(runner) => runner,
            Err(error) => return record.finish(Err(error)),
        };
        let mut writer = Writer::new(self, runner, &mut record, &owners, options, job);
        let ended = match &last.request.summary {
            Some(plan) => summary::write(&mut writer, plan, last.reply.details.state).await,
            None => answer::write(&mut writer, &self.finder, &earlier, &last, thinking).await,
        };

        let Writer { runner, sequel, .. } = writer;
        let reply = record.finish(ended)?;
        if let Some(sequel) = sequel {
            sequel.start(runner, self.slot.clone(), Arc::clone(&vault), owners, reply.clone());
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
        let unfinished = Details {
            state: MessageState::Unfinished,
            summary: request.summary.clone(),
            ..Details::default()
        };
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
