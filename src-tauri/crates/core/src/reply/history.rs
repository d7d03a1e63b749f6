//! A chat's earlier exchanges, and what each question asked for.

use carrel_vault::MessageRow;
use serde::{Deserialize, Serialize};

use super::excerpt::Place;
use crate::{Message, SummaryPlan};

/// How much of the documents an answer reads.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reading {
    /// All of them when that is quick, else the best passages.
    #[default]
    Auto,
    Whole,
    Passages,
}

/// Stored with the user's message, so that it can be retried, and so that the next turn's prompt
/// starts with the same tokens as this one's.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Request {
    pub summary: Option<SummaryPlan>,
    /// Whether it is asked as if the chat had no history, as a review table's questions are.
    pub alone: bool,
    pub reading: Reading,
    pub passages: Vec<Place>,
}

#[derive(Debug)]
pub(super) struct Exchange {
    pub question_id: i64,
    pub question: String,
    pub request: Request,
    pub reply: Message,
}

/// The vault adds messages in pairs.
pub(super) fn exchanges(messages: Vec<MessageRow>) -> Vec<Exchange> {
    let mut messages = messages.into_iter();
    std::iter::from_fn(|| messages.next().zip(messages.next()))
        .map(|(question, reply)| Exchange {
            question_id: question.id,
            request: serde_json::from_str(&question.details).unwrap_or_default(),
            question: question.text,
            reply: reply.into(),
        })
        .collect()
}
