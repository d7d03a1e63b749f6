//! Work on its way out of Carrel. Word, Markdown and the printer are all given the same.

use serde::{Deserialize, Serialize};
use specta::Type;

use super::{document::Document, note::Matter};

#[derive(Debug, Clone, PartialEq, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum MemoSource {
    Notes { matter: Matter },
    Reply { chat: String, message: i64 },
    Comparison { old: Box<Document>, new: Box<Document> },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Type)]
#[serde(rename_all = "lowercase")]
pub enum MemoFormat {
    Docx,
    Markdown,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Type)]
pub struct Memo {
    pub title: String,
    pub blocks: Vec<MemoBlock>,
    pub footnotes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum MemoBlock {
    Text {
        role: MemoRole,
        spans: Vec<MemoSpan>,
    },
    /// The first row is its header.
    Table {
        rows: Vec<Vec<Vec<MemoSpan>>>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "lowercase")]
pub enum MemoRole {
    Heading,
    Subheading,
    Paragraph,
    Item,
    Quote,
    /// Small print on how far the text above can be relied on.
    Aside,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum MemoSpan {
    Words {
        text: String,
        look: MemoLook,
    },
    /// An index into the footnotes.
    Footnote {
        index: usize,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "lowercase")]
pub enum MemoLook {
    Plain,
    Bold,
    Italic,
    Removed,
    Added,
}

impl MemoLook {
    pub(crate) fn of(self, text: impl Into<String>) -> MemoSpan {
        MemoSpan::Words { text: text.into(), look: self }
    }
}

impl MemoFormat {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Docx => "docx",
            Self::Markdown => "md",
        }
    }
}
