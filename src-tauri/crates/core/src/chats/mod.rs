//! Listing, reading and changing chats.

mod setup;

use carrel_error::{Error, Result};
use carrel_job::blocking;
use carrel_runtime::Runtime;
use carrel_text::{shortened, some_of};
use carrel_vault::{ChatRow, MessageMatch, Vault, decode};
use serde_json::json;

use crate::{
    access::Access,
    activity::Activity,
    api::{Chat, ChatEntry, Document, ExportFormat, LeftOff, Matter, Message, MessageHit},
    export,
    paths::file_name,
    stored::{self, Pair, Request},
};

const UNTITLED: &str = "New chat";
const MOST_HITS: u32 = 30;
const TITLE_CHARACTERS: usize = 200;

/// The names of settings.
const OPEN_CHAT: &str = "open chat";
const NEW_DRAFT: &str = "new draft";

#[derive(Debug, Clone)]
pub struct Chats {
    pub(crate) access: Access,
    pub(crate) activity: Activity,
    pub(crate) runtime: Runtime,
}

impl Chats {
    /// The most recently used first. A chat that holds nothing and waits for no file is left out.
    pub fn list(&self) -> Result<Vec<ChatEntry>> {
        let vault = self.access.vault()?;
        let queued = vault.imports(1)?;
        let mut entries = Vec::new();
        for row in vault.chats()? {
            let awaited =
                queued.iter().find(|file| file.destination.chat.as_ref() == Some(&row.id));
            if let Some(title) = self.title(&row)?.or(awaited.map(|file| file_name(&file.path))) {
                entries.push(ChatEntry {
                    id: row.id,
                    title,
                    updated_at: row.updated_at,
                    pinned: row.pinned,
                    collection: row.collection,
                });
            }
        }
        Ok(entries)
    }

    pub fn get(&self, id: &str) -> Result<Chat> {
        let vault = self.access.vault()?;
        let row = vault.chat(id)?;
        Ok(Chat {
            title: self.title(&row)?.unwrap_or_else(|| UNTITLED.into()),
            setup: decode(&row.setup)?,
            draft: row.draft,
            id: row.id,
            collection: row.collection,
            thinking: row.thinking,
            documents: vault.chat_documents(id)?.into_iter().map(Document::from).collect(),
            messages: vault
                .messages(id)?
                .into_iter()
                .map(stored::message)
                .collect::<Result<_>>()?,
        })
    }

    pub fn create(&self, documents: &[Document]) -> Result<Chat> {
        let vault = self.access.vault()?;
        self.get(&vault.create_chat(&stored::rows(&vault, documents)?)?)
    }

    /// In a chat about a collection, the document joins the collection.
    pub fn attach(&self, id: &str, document: &Document) -> Result<Chat> {
        let vault = self.access.vault()?;
        vault.attach_document(id, &stored::row(&vault, document)?)?;
        self.get(id)
    }

    pub fn detach(&self, id: &str, document: &str) -> Result<Chat> {
        self.access.vault()?.detach_document(id, document)?;
        self.get(id)
    }

    /// Makes the chat be about whatever a collection holds, or with `None` its own documents again.
    pub fn set_collection(&self, id: &str, collection: Option<&str>) -> Result<Chat> {
        self.access.vault()?.set_chat_collection(id, collection)?;
        self.get(id)
    }

    pub fn set_thinking(&self, id: &str, thinking: bool) -> Result<()> {
        Ok(self.access.vault()?.set_chat_thinking(id, thinking)?)
    }

    pub fn pin(&self, id: &str, pinned: bool) -> Result<()> {
        Ok(self.access.vault()?.set_chat_pinned(id, pinned)?)
    }

    /// With no `chat`, it is the draft of a chat that is still to begin.
    pub fn set_draft(&self, chat: Option<&str>, draft: &str) -> Result<()> {
        let vault = self.access.vault()?;
        Ok(match chat {
            Some(chat) => vault.set_chat_draft(chat, draft),
            None => vault.set_setting(NEW_DRAFT, &json!(draft).to_string()),
        }?)
    }

    pub fn set_open(&self, id: Option<&str>) -> Result<()> {
        set_open(&*self.access.vault()?, id)
    }

    pub fn left_off(&self) -> Result<LeftOff> {
        let vault = self.access.vault()?;
        let text = |name| vault.decoded_setting::<Option<String>>(name).map(Option::flatten);
        let chat = text(OPEN_CHAT)?.and_then(|id| self.get(&id).ok());
        Ok(LeftOff { chat, draft: text(NEW_DRAFT)?.unwrap_or_default() })
    }

    /// Changes to the versions that have this message.
    pub fn show_message(&self, chat: &str, message: i64) -> Result<Chat> {
        self.access.vault()?.show_message(chat, message)?;
        self.get(chat)
    }

    /// The messages, of all versions, that hold all of the words.
    pub fn search(&self, query: &str, within: Option<&Matter>) -> Result<Vec<MessageHit>> {
        let vault = self.access.vault()?;
        let hit = |MessageMatch { chat, id, text }| {
            let title = vault.chat(&chat)?.title.unwrap_or_else(|| UNTITLED.into());
            Ok(MessageHit { chat, title, message: id, text })
        };
        vault
            .match_messages(query, within.map(Matter::holder), MOST_HITS)?
            .into_iter()
            .map(hit)
            .collect()
    }

    pub fn rename(&self, id: &str, title: &str) -> Result<()> {
        match title.trim() {
            "" => Err(Error::failed("A title can't be empty")),
            title => Ok(self.access.vault()?.set_chat_title(id, title)?),
        }
    }

    /// The versions that are shown, without thinking or the draft.
    pub fn export(&self, id: &str, format: ExportFormat) -> Result<String> {
        let mut chat = Chat { draft: String::new(), ..self.get(id)? };
        chat.messages.iter_mut().for_each(|message| message.details.thinking = None);
        export::chat(&chat, format)
    }

    pub async fn delete(&self, id: &str) -> Result<()> {
        let (vault, id) = (self.access.vault()?, id.to_owned());
        blocking(move || vault.delete_chat(&id)).await?;
        self.activity.changed();
        Ok(())
    }

    /// Deletes a chat in a way that can be undone, with false, for a few seconds.
    pub fn discard(&self, id: &str, discarded: bool) -> Result<()> {
        Ok(self.access.vault()?.set_chat_discarded(id, discarded)?)
    }

    /// A reply of any version, and what it answers.
    pub(crate) fn titled_reply(&self, chat: &str, reply: i64) -> Result<(String, Message)> {
        let pair = stored::pairs(self.access.vault()?.messages_up_to(chat, reply)?)?.pop();
        let pair = pair.filter(|it| it.reply.id == reply && !it.reply.text.is_empty());
        let Pair { question, request, reply, .. } =
            pair.ok_or_else(|| Error::failed("There is no such reply, or it is empty"))?;
        let files = Vec::from_iter(reply.details.coverage.iter().map(|it| it.file.clone()));
        let title = match request {
            Request { summary: Some(_), .. } => format!("Summary of {}", some_of(&files)),
            Request { timeline: Some(_), .. } => format!("Timeline of {}", some_of(&files)),
            _ => {
                shortened(&Vec::from_iter(question.split_whitespace()).join(" "), TITLE_CHARACTERS)
            }
        };
        Ok((title, reply))
    }

    /// Until its first message, a chat goes by its collection or its first document.
    fn title(&self, row: &ChatRow) -> Result<Option<String>> {
        let vault = self.access.vault()?;
        Ok(match (&row.title, &row.collection) {
            (Some(title), _) => Some(title.clone()),
            (None, Some(collection)) => Some(vault.collection(collection)?.name),
            (None, None) => {
                vault.chat_documents(&row.id)?.into_iter().next().map(|first| first.name)
            }
        })
    }
}

pub(crate) fn set_open(vault: &Vault, chat: Option<&str>) -> Result<()> {
    Ok(vault.set_setting(OPEN_CHAT, &json!(chat).to_string())?)
}
