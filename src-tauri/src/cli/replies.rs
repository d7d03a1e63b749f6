//! `summarize`, `ask` and `complete`.

use std::path::PathBuf;

use carrel_core::{
    Citation, Coverage, Details, Error, Given, Job, Message, MessageState, Options, Result,
    SummaryPlan,
};
use serde::Serialize;

use super::{
    Cli,
    arguments::{Ask, SetupFlags},
    progress::Stream,
    vault::Keeping,
    wording,
};

/// Past this many, the documents that were not read are counted instead of named.
const NAMED_UNREAD: usize = 5;

#[derive(Serialize)]
pub(super) struct Reply<'a> {
    chat: &'a str,
    answer: &'a str,
    #[serde(flatten)]
    details: &'a Details,
    #[serde(skip_serializing_if = "Option::is_none")]
    given: Option<&'a Given>,
}

impl<'a> Reply<'a> {
    pub fn new(chat: &'a str, Message { text, details, .. }: &'a Message) -> Self {
        Self { chat, answer: text, details, given: None }
    }
}

impl Cli<'_> {
    pub(super) async fn summarize(
        &self,
        files: &[PathBuf],
        plan: SummaryPlan,
        setup: SetupFlags,
        options: Options,
    ) -> Result<()> {
        let local = setup.server.is_none().then_some(&options);
        let may_download = local.is_some_and(|options| self.carrel.may_download(options));
        let documents = self
            .with_model(local, async {
                self.open_vault(Keeping::Optional).await?;
                self.add_all(files).await
            })
            .await?;
        self.index(Some(&documents), may_download).await?;
        let chat = self.carrel.create_chat(&documents)?;
        self.set_up(&chat.id, setup, chat.setup)?;

        // Each document's summary stands under its name.
        self.stream(Stream::Sentences { name_files: false });
        self.reply(
            &chat.id,
            &self.carrel.summarize(&chat.id, plan, &options, &self.job).await?,
            None,
        )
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
        let may_download = local.is_some_and(|options| self.carrel.may_download(options));
        let (earlier, collection, added) = self
            .with_model(local, async {
                self.open_vault(match (&ask.chat, &ask.collection) {
                    (None, None) if ask.temporary => Keeping::Nothing,
                    (None, None) => Keeping::Optional,
                    _ => Keeping::Needed,
                })
                .await?;
                let earlier = ask.chat.as_ref().map(|id| self.carrel.chat(id)).transpose()?;
                let collection =
                    ask.collection.as_ref().map(|name| self.collection(name)).transpose()?;
                if collection.as_ref().is_some_and(|one| one.documents.is_empty()) {
                    return Err(Error::failed(
                        "The collection is empty. Fill it with `carrel docs add --collection`",
                    ));
                }
                Ok((earlier, collection, self.add_all(&ask.documents).await?))
            })
            .await?;

        let mut chat = earlier.map_or_else(|| self.carrel.create_chat(&[]), Ok)?;
        for document in &added {
            chat = self.carrel.attach_document(&chat.id, document)?;
        }
        if let Some(collection) = collection {
            chat = self.carrel.set_chat_collection(&chat.id, Some(&collection.id))?;
        }
        self.set_up(&chat.id, ask.setup, chat.setup)?;
        if let Some(thinking) = ask.think {
            self.carrel.set_chat_thinking(&chat.id, thinking)?;
        }
        let documents = Vec::from_iter(chat.documents.into_iter().map(|document| document.id));
        self.index(Some(&documents), may_download).await?;

        self.stream(Stream::Sentences { name_files: documents.len() > 1 });
        let mut reply =
            self.carrel.ask(&chat.id, &ask.question, ask.read.into(), &options, &self.job).await?;
        if ask.anyway && !reply.details.unknown.is_empty() {
            self.display.clear();
            reply = self.carrel.retry(&chat.id, &options, &self.job).await?;
        }
        let given = ask.show_given.then(|| self.carrel.given(&chat.id, reply.id)).transpose()?;
        self.reply(&chat.id, &reply, given.as_ref())
    }

    pub(super) async fn complete(&self, prompt: &str, options: Options) -> Result<()> {
        self.stream(Stream::Text);
        self.print(&self.carrel.complete(prompt, &options, &self.job).await?, String::new)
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
            if self.carrel.has_model(options) {
                self.carrel.load_model(options, &silent).await
            } else {
                Ok(())
            }
        };
        let ((), ready) = tokio::try_join!(early, setup)?;
        self.carrel.load_model(options, &self.job).await?;
        Ok(ready)
    }

    pub(super) fn stream(&self, stream: Stream) {
        self.display.stream(if self.json { Stream::Nothing } else { stream });
    }

    /// Ends a reply whose text has been streamed. One that failed is still printed, as far as it got.
    fn reply(&self, chat: &str, message: &Message, given: Option<&Given>) -> Result<()> {
        let details = &message.details;
        self.print(&Reply { given, ..Reply::new(chat, message) }, || {
            let mut lines = Vec::new();
            if !details.found && details.state == MessageState::Done && details.summary.is_none() {
                lines.push("No answer was found in the documents.".into());
                lines.extend(passages("These passages come nearest:", &details.nearest));
            }
            lines.extend(given.and_then(|it| passages("The model was given:", &it.passages)));
            match &details.coverage[..] {
                [] => lines.push("Plain chat: no documents were read.".into()),
                _ if !details.unknown.is_empty() => {
                    lines.push("The model was not asked. --anyway asks it.".into())
                }
                coverage => lines.extend(coverage_lines(coverage)),
            }
            lines.extend(wording::provenance(message));
            if details.state == MessageState::Cut {
                lines.push("The answer was cut off at its length limit.".into());
            }
            lines.iter().flat_map(|line| ["\n", line]).collect()
        })?;

        let kept = format!("The question and the answer so far are in chat {chat}");
        match (&details.error, details.state) {
            (Some(error), _) => Err(Error::failed(format!("{error} {kept}"))),
            (None, MessageState::Stopped) => Err(Error::failed(format!("Stopped. {kept}"))),
            (None, _) => {
                if !self.json && self.carrel.keeps_chats() {
                    self.display.note(&format!("To go on: carrel ask --chat {chat} \"…\""));
                }
                Ok(())
            }
        }
    }
}

fn passages(title: &str, passages: &[Citation]) -> Option<String> {
    let passage =
        |Citation { file, page, quote, .. }: &Citation| wording::passage(file, *page, quote);
    let text = String::from_iter(passages.iter().map(passage));
    (!text.is_empty()).then(|| format!("{title}\n\n{}\n", text.trim_end()))
}

fn coverage_lines(coverage: &[Coverage]) -> Vec<String> {
    let (unread, read): (Vec<_>, Vec<_>) = coverage.iter().partition(|one| one.read.is_empty());
    if unread.len() <= NAMED_UNREAD {
        return coverage.iter().map(wording::coverage).collect();
    }
    let rest = format!("Read none of {} of the {} documents.", unread.len(), coverage.len());
    read.into_iter().map(wording::coverage).chain([rest]).collect()
}
