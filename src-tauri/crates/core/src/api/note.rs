//! What the user keeps of their work.

use carrel_text::Citation;
use carrel_vault::Holder;
use serde::{Deserialize, Serialize};
use specta::Type;

use super::{chat::Message, document::Document};

/// What holds notes, and bounds a search. A chat's notes are those of its collection, if it has one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Matter {
    Collection { id: String },
    Chat { id: String },
}

impl Matter {
    pub(crate) fn holder(&self) -> Holder<'_> {
        match self {
            Self::Collection { id } => Holder::Collection(id),
            Self::Chat { id } => Holder::Chat(id),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Note {
    pub id: i64,
    pub matter: Matter,
    pub title: String,
    /// The passage that it highlights.
    pub quote: Option<Citation>,
    /// Its statements, with their citations and marks.
    pub body: Message,
    /// The user's own remark, which is not checked.
    pub comment: String,
}

/// What the user can change of a note.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, Type)]
pub struct NoteEdit {
    pub title: String,
    /// Markdown. Each new sentence is checked.
    pub text: String,
    pub comment: String,
}

/// What a note is made from.
#[derive(Debug, Clone, PartialEq, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Clipping {
    Passage {
        document: Box<Document>,
        page: u32,
        quote: String,
    },
    /// With a `claim`, only that one of its statements, counted from 0.
    Reply {
        chat: String,
        message: i64,
        claim: Option<usize>,
    },
    Cell {
        table: String,
        row: i64,
        column: i64,
    },
    /// `index` counts the comparison's changes from 0.
    Change {
        old: Box<Document>,
        new: Box<Document>,
        index: usize,
    },
}
