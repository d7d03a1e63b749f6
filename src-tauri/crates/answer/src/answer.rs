//! What a task gives. Its caller stores that as a message or as a cell.

use carrel_error::Error;
use carrel_text::{Citation, Doubt, Span, Verdict};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{cell::Value, coverage::Coverage, summary::KeyFacts, survey::Listed, timeline::Event};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Answer {
    /// Markdown, with no citation markers and no thinking.
    pub text: String,
    pub thinking: String,
    pub ending: Ending,
    /// False when the documents don't hold the answer.
    pub found: bool,
    /// The passages that come nearest, when `found` is false.
    pub nearest: Vec<Citation>,
    /// What the question names and the documents don't, if the model was not asked for that reason.
    pub unknown: Vec<String>,
    /// Whether code worked it out and worded it.
    pub is_calculated: bool,
    /// Of a cell that has an answer.
    pub value: Option<Value>,
    /// Whether a cell has no answer because its clause could be read either way.
    pub is_unclear: bool,
    /// Of a survey: the documents that are wanted, and those of which that can't be told.
    pub matches: Option<Vec<Listed>>,
    pub unclear: Option<Vec<Listed>>,
    /// Of a summary: one for each document.
    pub key_facts: Option<Vec<KeyFacts>>,
    /// Of a timeline.
    pub events: Option<Vec<Event>>,
    /// If it lists what changed: the ids of the old version and the new.
    pub compared: Option<[String; 2]>,
    pub citations: Vec<Citation>,
    pub claims: Vec<Claim>,
    /// What a reader should know before relying on it.
    pub notes: Vec<String>,
    /// The passages that came with the question. Empty if the documents were read whole.
    pub given: Vec<Span>,
    /// One for each document.
    pub coverage: Vec<Coverage>,
    /// How many of the oldest exchanges no longer fitted the model's context.
    pub forgotten_exchanges: usize,
    pub stand_ins: Vec<StandIn>,
    /// The server that text was sent to.
    pub server: Option<String>,
    pub stats: Option<Stats>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Ending {
    /// It is still being written.
    #[default]
    Unfinished,
    Done,
    /// It reached the limit on its length.
    Cut,
    /// The model said the same thing over and over.
    Looped,
    Stopped,
    Failed(Error),
}

impl Ending {
    /// Whether the model came to an end, by itself or at a limit, and nothing else broke it off.
    pub fn is_finished(&self) -> bool {
        matches!(self, Self::Done | Self::Cut | Self::Looped)
    }

    /// What broke it off, if something did.
    pub fn error(&self) -> Option<Error> {
        match self {
            Self::Stopped => Some(Error::stopped()),
            Self::Failed(error) => Some(error.clone()),
            Self::Unfinished | Self::Done | Self::Cut | Self::Looped => None,
        }
    }
}

/// A sentence of the answer that asserts something. Each `text` stands in the answer exactly, in this order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Claim {
    pub text: String,
    /// Indices into the citations.
    pub citations: Vec<usize>,
    pub supported: bool,
    /// `None` in a reply that was stored with only its words compared.
    #[serde(default)]
    pub verdict: Option<Verdict>,
    pub doubts: Vec<Doubt>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct StandIn {
    pub model: String,
    /// Such as "this reply", or "the summary of pages 3–9 of lease.pdf".
    pub wrote: String,
}

impl std::fmt::Display for StandIn {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "The computer was hot, so {} wrote {}.", self.model, self.wrote)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default)]
pub struct Stats {
    pub engine: String,
    pub model: String,
    /// The GPU that llama.cpp ran on.
    pub gpu: Option<String>,
    pub prompt_tokens: usize,
    /// The part of `prompt_tokens` that the engine did not have to evaluate.
    pub reused_tokens: usize,
    pub generated_tokens: usize,
    /// From the loaded model to the first token.
    pub first_token_ms: u64,
    pub tokens_per_second: f64,
    /// The speed at which the rest of the prompt was evaluated.
    pub prompt_tokens_per_second: f64,
    /// The writing time that drafting saved, judged by the steps that had no draft.
    pub drafting_saved_ms: i64,
}
