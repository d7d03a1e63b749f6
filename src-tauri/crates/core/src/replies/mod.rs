//! A chat's replies: the question is stored first, and whatever is then written is kept, however it
//! ends.

mod abandoned;
mod given;
mod unread;
mod writing;

use carrel_answer::{Reading, SummaryPlan};
use carrel_error::{Error, Result};
use carrel_job::Job;
use carrel_runtime::{Options, Runtime};
use carrel_search::{Finder, Shelf};
use carrel_vault::{NewMessage, decode};

use self::writing::Start;
use crate::{
    access::Access,
    api::{ChatSetup, Details, Message, MessageState},
    chats::Chats,
    stored::{Request, TimelinePlan, encode, pairs},
    tables::{Checklists, Tables},
    wording,
};

#[derive(Debug)]
pub struct Replies {
    pub(crate) access: Access,
    pub(crate) chats: Chats,
    pub(crate) checklists: Checklists,
    pub(crate) runtime: Runtime,
    pub(crate) tables: Tables,
    pub(crate) finder: Finder,
}

impl Replies {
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
        self.write(chat, reply, Start::Afresh, options, job).await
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
        self.write(chat, reply, Start::Afresh, options, job).await
    }

    /// Summarizes the chat's documents. Ends as [`Replies::ask`] does.
    pub async fn summarize(
        &self,
        chat: &str,
        plan: SummaryPlan,
        options: &Options,
        job: &Job,
    ) -> Result<Message> {
        let vault = self.access.vault()?;
        let is_untitled = vault.chat(chat)?.title.is_none();
        let title = match vault.chat_documents(chat)?.as_slice() {
            [] => return Err(Error::failed("There is nothing to summarize. Add a document first")),
            [document] => format!("Summary of {}", document.name),
            documents => format!("Summary of {} documents", documents.len()),
        };
        let kind = plan.kind.map(|name| self.checklists.kind(&name)).transpose()?;
        let plan = SummaryPlan { focus: plan.focus.trim().into(), kind, ..plan };
        let asked = wording::summary_request(&plan);
        if is_untitled {
            vault.set_chat_title(chat, &title)?;
        }
        let request = Request { summary: Some(plan), ..Request::default() };
        let reply = self.add_exchange(chat, None, &asked, &request)?;
        self.write(chat, reply, Start::Afresh, options, job).await
    }

    /// Lists the dated events of the chat's documents. With `only_quotes`, no model is used. Ends as
    /// [`Replies::ask`] does.
    pub async fn timeline(
        &self,
        chat: &str,
        only_quotes: bool,
        options: &Options,
        job: &Job,
    ) -> Result<Message> {
        let vault = self.access.vault()?;
        let row = vault.chat(chat)?;
        let about = match (&row.collection, vault.chat_documents(chat)?.as_slice()) {
            (_, []) => return Err(Error::failed("A timeline needs a document. Add one first")),
            (Some(collection), _) => vault.collection(collection)?.name,
            (None, [document]) => document.name.clone(),
            (None, documents) => format!("{} documents", documents.len()),
        };
        if row.title.is_none() {
            vault.set_chat_title(chat, &format!("Timeline of {about}"))?;
        }
        let request =
            Request { timeline: Some(TimelinePlan { only_quotes }), ..Request::default() };
        let reply = self.add_exchange(chat, None, wording::SENTENCES.timeline_request, &request)?;
        self.write(chat, reply, Start::Afresh, options, job).await
    }

    /// Marks each sentence of `draft` against the chat's documents. The reply is the draft itself, and
    /// no chat model is used. Ends as [`Replies::ask`] does.
    pub async fn check(&self, chat: &str, draft: &str, job: &Job) -> Result<Message> {
        if draft.trim().is_empty() {
            return Err(Error::failed("The draft is empty. Paste or drop one first"));
        } else if self.access.vault()?.chat_documents(chat)?.is_empty() {
            return Err(Error::failed(
                "There is nothing to check it against. Add a document first",
            ));
        }
        let request = Request { draft: Some(draft.into()), ..Request::default() };
        let reply = self.add_exchange(chat, None, wording::SENTENCES.draft_request, &request)?;
        self.write(chat, reply, Start::Afresh, &Options::default(), job).await
    }

    /// [`Replies::retry_reply`], for the chat's last reply.
    pub async fn retry(&self, chat: &str, options: &Options, job: &Job) -> Result<Message> {
        let last = self.access.vault()?.messages(chat)?.pop();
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
        let vault = self.access.vault()?;
        let shown = pairs(vault.messages(chat)?)?;
        let head = shown.last().ok_or_else(no_reply)?.reply.id;
        let old = shown.into_iter().find(|it| it.reply.id == reply).ok_or_else(no_reply)?;
        let goes_on =
            old.request.summary.is_some() && old.reply.details.state != MessageState::Done;
        if reply == head && (old.reply.text.is_empty() || goes_on) {
            return self.write(chat, reply, Start::Afresh, options, job).await;
        }
        let new = self.add_exchange(chat, Some(reply), &old.question, &old.request)?;
        let written = self.write(chat, new, Start::InsteadOf(old.reply.into()), options, job).await;
        if written.is_err() {
            vault.withdraw_exchange(new, head)?;
        }
        written
    }

    /// Writes on at the end of the chat's last reply, if that [can go on](Message::can_go_on).
    pub async fn go_on(&self, chat: &str, options: &Options, job: &Job) -> Result<Message> {
        let last = pairs(self.access.vault()?.messages(chat)?)?.pop();
        let reply = last.map(|it| it.reply).filter(Message::can_go_on);
        let reply =
            reply.ok_or_else(|| Error::failed("There is no unfinished answer to continue"))?;
        self.write(chat, reply.id, Start::AtItsEnd, options, job).await
    }

    /// Reads the chat's documents into snapshots, if a model is installed and they fit its context.
    /// True if it did. Any question goes first, and reading then goes on where it was.
    pub async fn read_ahead(&self, chat: &str, options: &Options, job: &Job) -> Result<bool> {
        let vault = self.access.vault()?;
        let row = vault.chat(chat)?;
        let setup: ChatSetup = decode(&row.setup)?;
        let (options, None) = setup.apply(options) else { return Ok(false) };
        let _stop_on_lock = self.access.stop_on_lock(job);
        let shelf = Shelf::new(&self.finder, &vault, vault.chat_documents(chat)?, job);
        self.runtime.read_ahead(&shelf, row.thinking, &vault, &options, job).await
    }

    /// Stores the question with an empty reply, and gives that reply's id.
    fn add_exchange(
        &self,
        chat: &str,
        instead_of: Option<i64>,
        question: &str,
        request: &Request,
    ) -> Result<i64> {
        let vault = self.access.vault()?;
        let unfinished = Details {
            state: MessageState::Unfinished,
            summary: request.summary.clone(),
            is_draft: request.draft.is_some(),
            events: request.timeline.map(|_| Vec::new()),
            ..Details::default()
        };
        let messages = [
            NewMessage { text: question, details: &encode(request) },
            NewMessage { text: "", details: &encode(&unfinished) },
        ];
        // The title goes first: a chat with none is not listed.
        if vault.chat(chat)?.title.is_none() {
            vault.set_chat_title(chat, &wording::title_from(question))?;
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
