//! Review tables.

use serde::Serialize;
use specta::Type;

use super::chat::Message;

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ReviewEntry {
    pub id: String,
    pub title: String,
    pub documents: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Review {
    pub id: String,
    pub questions: Vec<String>,
    pub rows: Vec<ReviewLine>,
}

impl Review {
    /// The row and the column of each cell that has no finished answer, row by row.
    pub fn open_cells(&self) -> impl Iterator<Item = (usize, usize)> {
        self.rows.iter().enumerate().flat_map(|(row, line)| {
            let is_open =
                |&column: &usize| !line.cells[column].as_ref().is_some_and(Message::is_finished);
            (0..line.cells.len()).filter(is_open).map(move |column| (row, column))
        })
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ReviewLine {
    pub id: i64,
    /// The document's id.
    pub document: String,
    pub file: String,
    /// One for each question. `null` where the answer has not been begun.
    pub cells: Vec<Option<Message>>,
}
