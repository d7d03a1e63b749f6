//! Chats, and what a reply is made of.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Document;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ChatEntry {
    pub id: String,
    pub title: String,
    /// Seconds since the Unix epoch.
    pub updated_at: i64,
    pub pinned: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Chat {
    pub id: String,
    pub title: String,
    /// Whether the model thinks before it answers, if it can.
    pub thinking: bool,
    /// The id of the collection that the chat is about. `documents` are then the collection's.
    pub collection: Option<String>,
    pub setup: ChatSetup,
    /// The question that is being typed.
    pub draft: String,
    pub documents: Vec<Document>,
    /// The versions that are shown.
    pub messages: Vec<Message>,
}

/// Who answers in a chat, and how.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct ChatSetup {
    /// Given to the model with each question.
    pub instructions: String,
    /// An installed model's id. With none, the model in use answers.
    pub model: Option<String>,
    /// Answers in the place of any model on this computer.
    pub server: Option<Server>,
}

/// A server of the user's own that has OpenAI's API.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Server {
    pub url: String,
    pub model: String,
    /// In tokens.
    pub context: usize,
}

/// A message that a search of the history found.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct MessageHit {
    pub chat: String,
    pub title: String,
    pub message: i64,
    pub text: String,
}

/// Where the user left off.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct LeftOff {
    pub chat: Option<Chat>,
    /// What was being typed in a new chat.
    pub draft: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum ExportFormat {
    Markdown,
    Html,
    Json,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    User,
    Assistant,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum MessageState {
    #[default]
    Done,
    /// It reached the limit on its length.
    Cut,
    /// The user stopped it.
    Stopped,
    /// `error` says why.
    Failed,
    /// Still being written, or the app ended before it was done.
    Unfinished,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Message {
    pub id: i64,
    pub role: Role,
    /// Markdown, with no citation markers and no thinking.
    pub text: String,
    /// Of a reply: its own id and those of the replies in the other versions of its exchange, oldest first.
    pub versions: Vec<i64>,
    #[serde(flatten)]
    pub details: Details,
}

/// All that is known of a message besides its text. Empty for a user's message.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Details {
    pub state: MessageState,
    pub error: Option<String>,
    pub thinking: Option<String>,
    /// False when the documents don't hold the answer.
    pub found: bool,
    /// The passages that come nearest, when `found` is false.
    pub nearest: Vec<Citation>,
    /// What the question names and the documents don't. The model is then asked only on a retry.
    pub unknown: Vec<String>,
    /// What kind of summary it is, if it is one.
    pub summary: Option<SummaryPlan>,
    pub citations: Vec<Citation>,
    pub claims: Vec<Claim>,
    /// One for each document. Empty in a chat with no documents.
    pub coverage: Vec<Coverage>,
    /// How many of the chat's oldest messages no longer fitted the model's context.
    pub forgotten_messages: usize,
    /// What a smaller model wrote, because the machine was hot.
    pub stand_ins: Vec<StandIn>,
    /// The server that the text was sent to, if this computer did not write the reply.
    pub server: Option<String>,
    pub stats: Option<Stats>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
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

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Citation {
    /// The document's id.
    pub document: String,
    pub file: String,
    pub page: u32,
    /// The document's own text on that page.
    pub quote: String,
}

/// A sentence of the answer. Each `text` stands in the answer exactly, in this order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Claim {
    pub text: String,
    /// Indices into the citations.
    pub citations: Vec<usize>,
    /// Whether the cited text holds most of the sentence's words, and it has no `doubts`.
    pub supported: bool,
    pub doubts: Vec<Doubt>,
}

/// A quote, number, date or name of a claim that is not where it should be.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Doubt {
    /// As it stands in the claim.
    pub text: String,
    /// Whether the documents hold it somewhere, though the cited text doesn't.
    pub elsewhere: bool,
}

impl std::fmt::Display for Doubt {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let verdict =
            if self.elsewhere { "not in the cited passage" } else { "not found in the documents" };
        write!(f, "“{}” {verdict}", self.text)
    }
}

/// Any text, tied to documents.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Checked {
    pub citations: Vec<Citation>,
    pub claims: Vec<Claim>,
}

/// The documents' text that the model had for a reply.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Given {
    pub passages: Vec<Citation>,
    /// How many pages it had beyond these.
    pub more_pages: usize,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct SummaryPlan {
    pub length: SummaryLength,
    /// The subject to dwell on, if any.
    pub focus: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum SummaryLength {
    /// One paragraph.
    Brief,
    #[default]
    Standard,
    /// A paragraph for each stretch of pages, under its heading.
    Sections,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Coverage {
    pub file: String,
    pub pages: u32,
    /// The pages that the model was given, wholly or in part.
    pub read: Vec<u32>,
    pub unreadable: Vec<u32>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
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

/// What a model wrote, with no documents and no chat.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Completion {
    pub text: String,
    pub tokens: Vec<u32>,
    /// Whether it reached the limit on its length.
    pub cut: bool,
    pub stats: Stats,
}
