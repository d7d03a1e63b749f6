//! The user's notes: what they kept of passages, replies, cells and changes, and what they wrote.

mod clippings;
mod editing;

use carrel_error::{Error, Result};
use carrel_job::blocking;
use carrel_search::Finder;
use carrel_vault::{DocumentRow, NoteRow, Vault, decode};
use serde::{Deserialize, Serialize};

use crate::{
    access::Access,
    api::{Citation, Details, Matter, Note},
    chats::Chats,
    library::Library,
    stored,
    tables::Tables,
    viewer::Sought,
};

const MOST_HITS: usize = 30;

#[derive(Debug, Clone)]
pub struct Notes {
    pub(crate) access: Access,
    pub(crate) chats: Chats,
    pub(crate) library: Library,
    pub(crate) tables: Tables,
    pub(crate) finder: Finder,
}

/// A note is stored as this JSON.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Content {
    title: String,
    quote: Option<Citation>,
    text: String,
    details: Details,
    comment: String,
}

impl Notes {
    /// In their order.
    pub fn list(&self, matter: &Matter) -> Result<Vec<Note>> {
        self.access.vault()?.notes(Some(matter.holder()))?.into_iter().map(Note::try_from).collect()
    }

    pub fn get(&self, id: i64) -> Result<Note> {
        self.access.vault()?.note(id)?.try_into()
    }

    /// Those that hold all of the words, whatever their case and accents.
    pub fn search(&self, query: &str, within: Option<&Matter>) -> Result<Vec<Note>> {
        let (words, mut hits) = (Sought::each_word(query), Vec::new());
        for row in self.access.vault()?.notes(within.map(Matter::holder))? {
            let note = Note::try_from(row)?;
            let quote = note.quote.as_ref().map_or("", |it| &it.quote);
            let all = [&note.title, quote, &note.body.text, &note.comment].join("\n");
            hits.extend(
                (hits.len() < MOST_HITS && Sought::are_all_in(&words, &all)).then_some(note),
            );
        }
        Ok(hits)
    }

    /// To that place among its matter's, counted from 0.
    pub fn move_to(&self, id: i64, to: usize) -> Result<()> {
        Ok(self.access.vault()?.move_note(id, to)?)
    }

    pub async fn delete(&self, id: i64) -> Result<()> {
        let vault = self.access.vault()?;
        Ok(blocking(move || vault.delete_note(id)).await?)
    }
}

impl TryFrom<NoteRow> for Note {
    type Error = Error;

    fn try_from(NoteRow { id, collection, chat, content }: NoteRow) -> Result<Self> {
        let Content { title, quote, text, mut details, comment } = decode(&content)?;
        details.found |= text.is_empty();
        let matter = match collection {
            Some(id) => Matter::Collection { id },
            None => Matter::Chat { id: chat.unwrap_or_default() },
        };
        Ok(Self { id, matter, title, quote, body: stored::reply(text, details), comment })
    }
}

pub(crate) fn documents_of(vault: &Vault, matter: &Matter) -> Result<Vec<DocumentRow>> {
    Ok(match matter {
        Matter::Collection { id } => vault.collection_documents(id),
        Matter::Chat { id } => vault.chat_documents(id),
    }?)
}
