//! `summarize`, `timeline`, `ask` and `complete`.

use std::path::PathBuf;

use carrel_core::{
    Citation, Details, Error, Given, Job, MemoSource, Message, MessageState, Options, Result,
    SummaryPlan,
};
use serde::Serialize;

use super::{
    Cli,
    access::Keeping,
    arguments::{Ask, Save, SetupFlags, Timeline},
    progress::Stream,
    wording,
};

#[derive(Serialize)]
pub(super) struct Reply<'a> {
    /// A table's cell has none.
    chat: Option<&'a str>,
    answer: &'a str,
    #[serde(flatten)]
    details: &'a Details,
    #[serde(skip_serializing_if = "Option::is_none")]
    given: Option<&'a Given>,
}

impl<'a> Reply<'a> {
    pub fn new(chat: Option<&'a str>, Message { text, details, .. }: &'a Message) -> Self {
        Self { chat, answer: text, details, given: None }
    }
}

impl Cli<'_> {
    pub(super) async fn summarize(
        &self,
        files: &[PathBuf],
        plan: SummaryPlan,
        save: Save,
        setup: SetupFlags,
        options: Options,
    ) -> Result<()> {
        let local = setup.server.is_none().then_some(&options);
        let may_download = local.is_some_and(|options| self.carrel.models.may_download(options));
        let documents = self
            .with_model(local, async {
                self.open_vault(Keeping::Optional).await?;
                self.add_all(files).await
            })
            .await?;
        self.index(Some(&documents), may_download).await?;
        let chat = self.carrel.chats.create(&documents)?;
        self.set_up(&chat.id, setup, chat.setup)?;

        // Each document's summary stands under its name.
        self.stream(Stream::Sentences { name_files: false });
        let summary = self.carrel.replies.summarize(&chat.id, plan, &options, &self.job);
        self.saved_reply(chat.id.clone(), &self.interrupt.winding_up(summary).await?, save).await
    }

    pub(super) async fn timeline(&self, flags: Timeline) -> Result<()> {
        let Timeline { files, collection, quotes, save, setup, model } = flags;
        self.open_vault(if collection.is_some() { Keeping::Needed } else { Keeping::Optional })
            .await?;
        let mut chat = self.carrel.chats.create(&self.add_all(&files).await?)?;
        if let Some(name) = collection {
            self.documents_in(&name).await?;
            chat = self.carrel.chats.set_collection(&chat.id, Some(&self.collection(&name)?.id))?;
        }
        self.set_up(&chat.id, setup, chat.setup)?;
        self.stream(Stream::Sentences { name_files: chat.documents.len() > 1 });
        let options = model.into();
        let timeline = self.carrel.replies.timeline(&chat.id, quotes, &options, &self.job);
        self.saved_reply(chat.id.clone(), &self.interrupt.winding_up(timeline).await?, save).await
    }

    async fn saved_reply(&self, chat: String, reply: &Message, save: Save) -> Result<()> {
        self.reply(&chat, reply, None)?;
        self.save_memo(&MemoSource::Reply { chat, message: reply.id }, save.file).await
    }

    pub(super) async fn ask(&self, ask: Ask) -> Result<()> {
        if ask.question.trim().is_empty() {
            return Err(Error::failed("The question is empty"));
        }
        let options: Options = ask.model.into();
        // An earlier chat may have a model or a server of its own.
        let is_known =
            ask.setup.server.is_none() && (ask.chat.is_none() || options.model.is_some());
        let local = is_known.then_some(&options);
        let may_download = local.is_some_and(|options| self.carrel.models.may_download(options));
        let (earlier, collection, added) = self
            .with_model(local, async {
                self.open_vault(match (&ask.chat, &ask.collection) {
                    (None, None) if ask.temporary => Keeping::Nothing,
                    (None, None) => Keeping::Optional,
                    _ => Keeping::Needed,
                })
                .await?;
                let earlier = ask.chat.as_ref().map(|id| self.carrel.chats.get(id)).transpose()?;
                let collection =
                    ask.collection.as_ref().map(|name| self.collection(name)).transpose()?;
                let about = collection.as_ref().map(|it| &it.id);
                if let Some(id) = about.or(earlier.as_ref().and_then(|it| it.collection.as_ref()))
                    && self.documents_in(id).await?.is_empty()
                {
                    return Err(Error::failed(
                        "The collection is empty. Fill it with `carrel docs add --collection`",
                    ));
                }
                Ok((earlier, collection, self.add_all(&ask.documents).await?))
            })
            .await?;

        let mut chat = match earlier {
            Some(chat) => self.carrel.chats.get(&chat.id)?,
            None => self.carrel.chats.create(&[])?,
        };
        for document in &added {
            chat = self.carrel.chats.attach(&chat.id, document)?;
        }
        if let Some(collection) = collection {
            chat = self.carrel.chats.set_collection(&chat.id, Some(&collection.id))?;
        }
        self.set_up(&chat.id, ask.setup, chat.setup)?;
        if let Some(thinking) = ask.think {
            self.carrel.chats.set_thinking(&chat.id, thinking)?;
        }
        self.index(Some(&chat.documents), may_download).await?;
        self.stream(Stream::Sentences { name_files: chat.documents.len() > 1 });
        let answer =
            self.carrel.replies.ask(&chat.id, &ask.question, ask.read.into(), &options, &self.job);
        let mut reply = self.interrupt.winding_up(answer).await?;
        if ask.anyway && !reply.details.unknown.is_empty() {
            self.display.clear();
            reply = self
                .interrupt
                .winding_up(self.carrel.replies.retry(&chat.id, &options, &self.job))
                .await?;
        }
        let given =
            ask.show_given.then(|| self.carrel.replies.given(&chat.id, reply.id)).transpose()?;
        self.reply(&chat.id, &reply, given.as_ref())
    }

    pub(super) async fn go_on(&self, chat: &str, options: Options) -> Result<()> {
        let chat = self.carrel.chats.get(chat)?;
        self.stream(Stream::Sentences { name_files: chat.documents.len() > 1 });
        let answer = self.carrel.replies.go_on(&chat.id, &options, &self.job);
        self.reply(&chat.id, &self.interrupt.winding_up(answer).await?, None)
    }

    pub(super) async fn complete(&self, prompt: &str, options: Options) -> Result<()> {
        self.stream(Stream::Text);
        self.print(&self.carrel.runtime.complete(prompt, &options, &self.job).await?, String::new)
    }

    /// Does `setup` and loads the model: side by side, unless the model must be fetched first,
    /// which is not begun for a command that is going to fail. With no `options`, it loads nothing.
    pub(super) async fn with_model<T>(
        &self,
        options: Option<&Options>,
        setup: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let Some(options) = options else { return setup.await };
        // Silent, so that no spinner draws over a prompt for a passphrase.
        let silent = Job::silent();
        let early = async {
            if self.carrel.models.has_model(options) {
                self.carrel.runtime.load_model(options, &silent).await
            } else {
                Ok(())
            }
        };
        // A model that fails must not cut `setup` off, which may have a recovery code to show.
        let setup = async { setup.await.inspect_err(|_| silent.stop()) };
        let (loaded, ready) = tokio::join!(early, setup);
        let ready = ready?;
        loaded?;
        self.carrel.runtime.load_model(options, &self.job).await?;
        Ok(ready)
    }

    pub(super) fn stream(&self, stream: Stream) {
        self.display.stream(if self.json { Stream::Nothing } else { stream });
    }

    /// Ends a reply whose text has been streamed. One that failed is still printed, as far as it got.
    fn reply(&self, chat: &str, message: &Message, given: Option<&Given>) -> Result<()> {
        let details = &message.details;
        self.print(&Reply { given, ..Reply::new(Some(chat), message) }, || {
            let mut lines = Vec::from_iter(message.wording.tally.clone());
            if wording::found_nothing(message) {
                lines.push(wording::NO_ANSWER.into());
                lines.extend(passages("These passages come nearest:", &details.nearest));
            }
            lines.extend(given.and_then(|it| passages("The model was given:", &it.passages)));
            let hint = if details.unknown.is_empty() { "" } else { " --anyway asks it." };
            lines.extend(wording::coverage(message).into_iter().map(|line| line + hint));
            lines.extend(wording::provenance(message));
            if details.state == MessageState::Cut {
                lines.extend(wording::ending(message).map(String::from));
            }
            lines.iter().flat_map(|line| ["\n", line]).collect()
        })?;

        let kept = format!("The question and the answer so far are in chat {chat}");
        match (&details.error, details.state) {
            (Some(error), _) => Err(Error::failed(format!("{error} {kept}"))),
            (None, MessageState::Stopped) => Err(Error::failed(format!("Stopped. {kept}"))),
            (None, _) => {
                if !self.json && self.carrel.vault.keeps_chats() {
                    if let Some(id) = &details.table {
                        self.display.note(&format!("Each one’s answer: carrel tables show {id}"));
                    }
                    if message.can_go_on() {
                        self.display.note(&format!("For the rest: carrel chats continue {chat}"));
                    }
                    self.display.note(&format!("To go on: carrel ask --chat {chat} \"…\""));
                }
                Ok(())
            }
        }
    }
}

fn passages(title: &str, passages: &[Citation]) -> Option<String> {
    let passage =
        |it: &Citation| wording::passage(&it.file, &wording::source_place(it), &wording::quote(it));
    let text = String::from_iter(passages.iter().map(passage));
    (!text.is_empty()).then(|| format!("{title}\n\n{}\n", text.trim_end()))
}
