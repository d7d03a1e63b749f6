//! Listing, reading and changing chats.

use carrel_vault::{ChatRow, MessageRow};

use crate::{
    Carrel, Chat, ChatEntry, Details, Document, Error, Message, Result, Role, carrel::blocking,
};

const UNTITLED: &str = "New chat";
const TITLE_CHARACTERS: usize = 60;

impl Carrel {
    /// The most recently used first.
    pub fn chats(&self) -> Result<Vec<ChatEntry>> {
        let entry = |row: ChatRow| {
            Ok(ChatEntry { title: self.title(&row)?, id: row.id, updated_at: row.updated_at })
        };
        self.vault()?.chats()?.into_iter().map(entry).collect()
    }

    pub fn chat(&self, id: &str) -> Result<Chat> {
        let vault = self.vault()?;
        let row = vault.chat(id)?;
        Ok(Chat {
            title: self.title(&row)?,
            id: row.id,
            thinking: row.thinking,
            documents: vault.chat_documents(id)?.into_iter().map(Document::from).collect(),
            messages: vault.messages(id)?.into_iter().map(Message::from).collect(),
        })
    }

    pub fn create_chat(&self, documents: &[String]) -> Result<Chat> {
        self.chat(&self.vault()?.create_chat(documents)?)
    }

    pub fn set_chat_documents(&self, id: &str, documents: &[String]) -> Result<Chat> {
        self.vault()?.set_chat_documents(id, documents)?;
        self.chat(id)
    }

    pub fn set_chat_thinking(&self, id: &str, thinking: bool) -> Result<()> {
        Ok(self.vault()?.set_chat_thinking(id, thinking)?)
    }

    pub fn rename_chat(&self, id: &str, title: &str) -> Result<()> {
        match title.trim() {
            "" => Err(Error::failed("A title can't be empty")),
            title => Ok(self.vault()?.set_chat_title(id, title)?),
        }
    }

    pub async fn delete_chat(&self, id: &str) -> Result<()> {
        let (vault, id) = (self.vault()?, id.to_owned());
        Ok(blocking(move || vault.delete_chat(&id)).await?)
    }

    /// Until its first message, a chat goes by its first document.
    fn title(&self, row: &ChatRow) -> Result<String> {
        if let Some(title) = &row.title {
            return Ok(title.clone());
        }
        let first = self.vault()?.chat_documents(&row.id)?.into_iter().next();
        Ok(first.map_or_else(|| UNTITLED.into(), |document| document.name))
    }
}

impl From<MessageRow> for Message {
    fn from(MessageRow { id, from_user, text, details }: MessageRow) -> Self {
        if from_user {
            return Self { id, role: Role::User, text, details: Details::default() };
        }
        Self {
            id,
            role: Role::Assistant,
            text,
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
