//! What a job reports while it runs.

use carrel_text::{Citation, Doubt, Verdict};
use serde::Serialize;
use specta::Type;

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Update {
    /// Replaces the last progress. `label` is in plain words: "Reading page 12 of 48".
    Progress { label: String, fraction: Option<f64>, seconds_left: Option<u64> },
    /// Something that the user should know, and that stays on screen.
    Notice { text: String },
    /// More of the model's thinking.
    Thinking { text: String },
    /// More of the answer, with any page marker that the finished message will leave out.
    Text { text: String },
    /// A sentence that `Text` has now completed, as the finished message will hold it, with the
    /// white space after it. For a display that can't take text back. It has a verdict if it asserts
    /// something of the documents.
    Sentence {
        text: String,
        citations: Vec<Citation>,
        verdict: Option<Verdict>,
        doubts: Vec<Doubt>,
    },
    /// The best passages so far, before the model's first word.
    Passages { passages: Vec<Citation> },
    /// A finished section of a summary that is still to be put together.
    Section { title: String, text: String },
    /// A cell of a review table has been stored. These are the ids of its row and its column.
    Cell { row: i64, column: i64 },
    /// The answer so far was thinking, and moves there.
    TextWasThinking,
    /// The answer so far is withdrawn, and another follows. No `Sentence` has told of it.
    TakenBack,
}
