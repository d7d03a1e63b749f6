//! Review tables.

use carrel_answer::{CellState, Column, Value};
use carrel_text::Verdict;
use serde::{Deserialize, Serialize};
use specta::Type;

use super::chat::{ChatSetup, Message};

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ReviewEntry {
    pub id: String,
    pub title: String,
    pub documents: usize,
    /// The id of the collection that it follows.
    pub collection: Option<String>,
}

/// A cell that a search found.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct CellHit {
    /// The ids of its table, its row and its column.
    pub table: String,
    pub row: i64,
    pub column: i64,
    pub file: String,
    pub heading: String,
    /// With its comment.
    pub text: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Type)]
pub struct Review {
    pub id: String,
    /// Its name, or else its questions.
    pub title: String,
    /// The id of the collection that it follows.
    pub collection: Option<String>,
    pub setup: ChatSetup,
    pub columns: Vec<ReviewColumn>,
    pub rows: Vec<ReviewLine>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ReviewColumn {
    pub id: i64,
    #[serde(flatten)]
    pub column: Column,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ReviewLine {
    pub id: i64,
    /// The document's id.
    pub document: String,
    pub file: String,
    /// One for each column.
    pub cells: Vec<Cell>,
}

/// What a person decided, or else what was answered.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Type)]
pub struct Cell {
    pub state: CellState,
    /// Plain text. With no value, it says why there is none.
    pub text: String,
    pub value: Option<Value>,
    /// The worst of its claims'. A correction has none.
    pub verdict: Option<Verdict>,
    /// The verdict, or what a person did, in a word or two.
    pub mark: String,
    /// Where its first quote stands.
    pub place: String,
    /// The model that answered, or the person who corrected it.
    pub author: String,
    pub decision: Option<Decision>,
    pub comment: String,
    /// Whether a person should look at it.
    pub is_doubtful: bool,
    /// What was answered, whatever a person made of it. The window asks for one at a time.
    #[serde(skip)]
    pub reply: Option<Message>,
}

/// A person's value. It is stored as this JSON.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Decision {
    pub text: String,
    /// `None` for "not found".
    pub value: Option<Value>,
    /// False if they only confirmed the answer.
    pub is_correction: bool,
    /// Their account's name on the computer.
    pub by: String,
    /// As it was then.
    pub column: Column,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct CellView {
    pub cell: Cell,
    pub reply: Option<Message>,
    /// Who wrote it, and what else there is to know, a sentence each.
    pub about: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum CellEdit {
    /// With no text, the document has no answer.
    Correct {
        text: Option<String>,
    },
    /// `text` is what the person saw.
    Confirm {
        text: String,
    },
    /// Takes a correction or a confirmation back.
    Undo,
    Comment {
        text: String,
    },
    /// Opens it, to be answered again from more of the document.
    Retry,
}
