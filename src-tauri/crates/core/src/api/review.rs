//! Review tables.

use serde::Serialize;
use ts_rs::TS;

use super::Message;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ReviewEntry {
    pub id: String,
    pub title: String,
    pub documents: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Review {
    pub id: String,
    pub questions: Vec<String>,
    pub rows: Vec<ReviewLine>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ReviewLine {
    /// The chat that holds its questions and answers.
    pub chat: String,
    /// The document's id.
    pub document: String,
    pub file: String,
    /// The replies so far, in the order of the questions.
    pub cells: Vec<Message>,
}
