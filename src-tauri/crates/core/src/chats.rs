//! Listing, reading and changing chats.

use carrel_vault::{ChatRow, MessageMatch, MessageRow};
use serde_json::json;

use crate::{
    Carrel, Chat, ChatEntry, ChatSetup, Details, Document, Error, LeftOff, Message, MessageHit,
    Result, Role, carrel::blocking, file_name,
};

const UNTITLED: &str = "New chat";
const TITLE_CHARACTERS: usize = 60;
const MOST_HITS: u32 = 30;
/// A little longer than the window offers Undo.
pub(crate) const UNDO_SECONDS: u32 = 15;
/// The names of settings.
const OPEN_CHAT: &str = "open chat";
const NEW_DRAFT: &str = "new draft";

impl Carrel {
    /// The most recently used first. A chat that holds nothing and waits for no file is left out.
    pub fn chats(&self) -> Result<Vec<ChatEntry>> {
        let vault = self.vault()?;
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
                });
            }
        }
        Ok(entries)
    }

    pub fn chat(&self, id: &str) -> Result<Chat> {
        let vault = self.vault()?;
        let row = vault.chat(id)?;
        Ok(Chat {
            title: self.title(&row)?.unwrap_or_else(|| UNTITLED.into()),
            setup: ChatSetup::of(&row),
            draft: row.draft,
            id: row.id,
            collection: row.collection,
            thinking: row.thinking,
            documents: vault.chat_documents(id)?.into_iter().map(Document::from).collect(),
            messages: vault.messages(id)?.into_iter().map(Message::from).collect(),
        })
    }

    pub fn create_chat(&self, documents: &[String]) -> Result<Chat> {
        self.chat(&self.vault()?.create_chat(documents)?)
    }

    /// In a chat about a collection, the document joins the collection.
    pub fn attach_document(&self, id: &str, document: &str) -> Result<Chat> {
        self.vault()?.attach_document(id, document)?;
        self.chat(id)
    }

    pub fn detach_document(&self, id: &str, document: &str) -> Result<Chat> {
        self.vault()?.detach_document(id, document)?;
        self.chat(id)
    }

    /// Makes the chat be about whatever a collection holds, or with `None` its own documents again.
    pub fn set_chat_collection(&self, id: &str, collection: Option<&str>) -> Result<Chat> {
        self.vault()?.set_chat_collection(id, collection)?;
        self.chat(id)
    }

    pub fn set_chat_thinking(&self, id: &str, thinking: bool) -> Result<()> {
        Ok(self.vault()?.set_chat_thinking(id, thinking)?)
    }

    pub fn pin_chat(&self, id: &str, pinned: bool) -> Result<()> {
        Ok(self.vault()?.set_chat_pinned(id, pinned)?)
    }

    /// With no `chat`, it is the draft of a chat that is still to begin.
    pub fn set_draft(&self, chat: Option<&str>, draft: &str) -> Result<()> {
        let vault = self.vault()?;
        Ok(match chat {
            Some(chat) => vault.set_chat_draft(chat, draft),
            None => vault.set_setting(NEW_DRAFT, &json!(draft).to_string()),
        }?)
    }

    pub fn set_open_chat(&self, id: Option<&str>) -> Result<()> {
        Ok(self.vault()?.set_setting(OPEN_CHAT, &json!(id).to_string())?)
    }

    pub fn left_off(&self) -> Result<LeftOff> {
        let vault = self.vault()?;
        let text = |name| {
            Ok::<_, Error>(
                vault.setting(name)?.and_then(|json| serde_json::from_str::<String>(&json).ok()),
            )
        };
        let chat = text(OPEN_CHAT)?.and_then(|id| self.chat(&id).ok());
        Ok(LeftOff { chat, draft: text(NEW_DRAFT)?.unwrap_or_default() })
    }

    /// Changes to the versions that have this message.
    pub fn show_message(&self, chat: &str, message: i64) -> Result<Chat> {
        self.vault()?.show_message(chat, message)?;
        self.chat(chat)
    }

    /// The messages of all chats, and of all their versions, that hold all of the words.
    pub fn search_chats(&self, query: &str) -> Result<Vec<MessageHit>> {
        let vault = self.vault()?;
        let hit = |MessageMatch { chat, id, text }| {
            let title = vault.chat(&chat)?.title.unwrap_or_else(|| UNTITLED.into());
            Ok(MessageHit { chat, title, message: id, text })
        };
        vault.match_messages(query, MOST_HITS)?.into_iter().map(hit).collect()
    }

    /// Deletes a chat in a way that can be undone, with false, for a few seconds.
    pub fn discard_chat(&self, id: &str, discarded: bool) -> Result<()> {
        Ok(self.vault()?.set_chat_discarded(id, discarded)?)
    }

    /// Deletes for good the discarded chats whose time is up, or `all` of them.
    pub async fn delete_discarded_chats(&self, all: bool) -> Result<()> {
        let vault = self.stored_vault()?;
        Ok(blocking(move || vault.delete_discarded(if all { 0 } else { UNDO_SECONDS })).await?)
    }

    pub fn rename_chat(&self, id: &str, title: &str) -> Result<()> {
        match title.trim() {
            "" => Err(Error::failed("A title can't be empty")),
            title => Ok(self.vault()?.set_chat_title(id, title)?),
        }
    }

    pub async fn delete_chat(&self, id: &str) -> Result<()> {
        let (vault, id) = (self.vault()?, id.to_owned());
        blocking(move || vault.delete_chat(&id)).await?;
        self.imports.changed();
        Ok(())
    }

    /// Until its first message, a chat goes by its collection or its first document.
    fn title(&self, row: &ChatRow) -> Result<Option<String>> {
        let vault = self.vault()?;
        Ok(match (&row.title, &row.collection) {
            (Some(title), _) => Some(title.clone()),
            (None, Some(collection)) => Some(vault.collection(collection)?.name),
            (None, None) => {
                vault.chat_documents(&row.id)?.into_iter().next().map(|first| first.name)
            }
        })
    }
}

impl From<MessageRow> for Message {
    fn from(MessageRow { id, from_user, text, details, versions }: MessageRow) -> Self {
        if from_user {
            return Self { id, role: Role::User, text, versions, details: Details::default() };
        }
        Self {
            id,
            role: Role::Assistant,
            text,
            versions,
            details: serde_json::from_str(&details).unwrap_or_default(),
        }
    }
}

/// A question on one line, cut at a word if it is long.
pub(crate) fn title_from(question: &str) -> String {
    let line = question.split_whitespace().collect::<Vec<_>>().join(" ");
    let Some((limit, _)) = line.char_indices().nth(TITLE_CHARACTERS) else { return line };
    format!("{}…", &line[..line[..limit].rfind(' ').filter(|&at| at > limit / 2).unwrap_or(limit)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_is_one_line_cut_at_a_word_or_a_character() {
        assert_eq!(title_from(" When does\nit end? "), "When does it end?");
        assert_eq!(title_from(&"tenant ".repeat(20)), format!("{}…", ["tenant"; 8].join(" ")));
        assert_eq!(title_from(&"租".repeat(99)), format!("{}…", "租".repeat(60)));
    }
}
