//! `summarize`, `ask` and `complete`.

use std::path::PathBuf;

use carrel_core::{Details, Error, Message, MessageState, Options, Result};
use serde::Serialize;

use super::{Cli, arguments::Ask, progress::Stream, vault::Keeping, wording};

#[derive(Serialize)]
struct Reply<'a> {
    chat: &'a str,
    answer: &'a str,
    #[serde(flatten)]
    details: &'a Details,
}

impl Cli<'_> {
    pub(super) async fn summarize(&self, files: &[PathBuf], options: Options) -> Result<()> {
        self.open_vault(Keeping::Optional).await?;
        let documents = self.add_all(files).await?;
        self.carrel.load_model(&options, &self.job).await?;
        let chat = self.carrel.create_chat(&documents)?;

        // Each document's summary stands under its name.
        self.stream(Stream::Sentences { name_files: false });
        self.reply(&chat.id, &self.carrel.summarize(&chat.id, &options, &self.job).await?)
    }

    pub(super) async fn ask(&self, ask: Ask) -> Result<()> {
        if ask.question.trim().is_empty() {
            return Err(Error::failed("The question is empty"));
        }
        let options = ask.model.into();
        self.open_vault(if ask.chat.is_some() { Keeping::Needed } else { Keeping::Optional })
            .await?;
        let earlier = ask.chat.map(|id| self.carrel.chat(&id)).transpose()?;
        let mut documents: Vec<String> =
            earlier.iter().flat_map(|chat| &chat.documents).map(|d| d.id.clone()).collect();
        let added = self.add_all(&ask.documents).await?;
        documents
            .extend(added.into_iter().filter(|id| !documents.contains(id)).collect::<Vec<_>>());
        self.carrel.load_model(&options, &self.job).await?;

        let chat = match earlier {
            Some(chat) => self.carrel.set_chat_documents(&chat.id, &documents)?,
            None => self.carrel.create_chat(&documents)?,
        };
        if let Some(thinking) = ask.think {
            self.carrel.set_chat_thinking(&chat.id, thinking)?;
        }
        self.stream(Stream::Sentences { name_files: chat.documents.len() > 1 });
        self.reply(
            &chat.id,
            &self.carrel.ask(&chat.id, &ask.question, ask.read.into(), &options, &self.job).await?,
        )
    }

    pub(super) async fn complete(&self, prompt: &str, options: Options) -> Result<()> {
        self.stream(Stream::Text);
        self.print(&self.carrel.complete(prompt, &options, &self.job).await?, String::new)
    }

    fn stream(&self, stream: Stream) {
        self.display.stream(if self.json { Stream::Nothing } else { stream });
    }

    /// Ends a reply whose text has been streamed. One that failed is still printed, as far as it got.
    fn reply(&self, chat: &str, Message { text, details, .. }: &Message) -> Result<()> {
        self.print(&Reply { chat, answer: text, details }, || {
            let mut lines: Vec<String> = details.coverage.iter().map(wording::coverage).collect();
            if details.forgotten_messages > 0 {
                lines.push(format!(
                    "The model no longer sees the first {} messages.",
                    details.forgotten_messages
                ));
            }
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
                if !self.json {
                    self.display.note(&format!("To go on: carrel ask --chat {chat} \"…\""));
                }
                Ok(())
            }
        }
    }
}
