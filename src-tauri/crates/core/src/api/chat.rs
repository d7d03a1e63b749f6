//! Chats, and what a reply is made of.

use carrel_answer::{Claim, Coverage, Event, KeyFacts, Listed, StandIn, Stats, SummaryPlan, Value};
use carrel_job::Update;
use carrel_runtime::{Options, Server};
use carrel_text::{Citation, Verdict};
use serde::{Deserialize, Serialize};
use specta::Type;

use super::document::Document;

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ChatEntry {
    pub id: String,
    pub title: String,
    /// Seconds since the Unix epoch.
    pub updated_at: i64,
    pub pinned: bool,
    /// The id of the collection that it is about.
    pub collection: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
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
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default)]
pub struct ChatSetup {
    /// Given to the model with each question.
    pub instructions: String,
    /// An installed model's id. With none, the model in use answers.
    pub model: Option<String>,
    /// Answers in the place of any model on this computer.
    pub server: Option<Server>,
}

impl ChatSetup {
    /// A model that the caller names goes before the chat's own, and before its server.
    pub(crate) fn apply(&self, options: &Options) -> (Options, Option<&Server>) {
        let model = options.model.clone().or_else(|| self.model.clone());
        (
            Options { model, ..options.clone() },
            self.server.as_ref().filter(|_| options.model.is_none()),
        )
    }
}

/// A message that a search of the history found.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct MessageHit {
    pub chat: String,
    pub title: String,
    pub message: i64,
    pub text: String,
}

/// Where the user left off.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct LeftOff {
    pub chat: Option<Chat>,
    /// What was being typed in a new chat.
    pub draft: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Type)]
#[serde(rename_all = "lowercase")]
pub enum ExportFormat {
    Markdown,
    Html,
    Json,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    User,
    Assistant,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "lowercase")]
pub enum MessageState {
    #[default]
    Done,
    /// It reached the limit on its length, or was ended because it `looped`.
    Cut,
    /// The user stopped it.
    Stopped,
    /// `error` says why.
    Failed,
    /// Still being written, or the app ended before it was done.
    Unfinished,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Message {
    pub id: i64,
    pub role: Role,
    /// Markdown, with no citation markers and no thinking.
    pub text: String,
    /// Of a reply: its own id and those of the replies in the other versions of its exchange, oldest first.
    pub versions: Vec<i64>,
    #[serde(flatten)]
    pub details: Details,
    pub wording: Wording,
}

/// What Carrel says about a reply, so that each display says the same. It is not stored.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Type)]
pub struct Wording {
    /// One for each claim, in order.
    pub marks: Vec<Mark>,
    /// How many of the claims are supported.
    pub tally: Option<String>,
    /// Why the reply is not whole, or that it holds no answer.
    pub outcome: Option<String>,
    /// Whether it can be continued, while it is its chat's last.
    pub can_go_on: bool,
    /// What the model was given and who wrote the reply, a line for each fact.
    pub coverage: Vec<String>,
    /// The text for the clipboard, with its notes and its quotes.
    pub copy: String,
}

/// What stands after a claim.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Mark {
    /// Where the claim ends in the message's text, in UTF-16 units.
    pub offset: usize,
    /// Indices into the message's citations.
    pub citations: Vec<usize>,
    /// `None` if only its words were compared, and were found.
    pub verdict: Option<Verdict>,
    /// The verdict in a word or two, and what it means.
    pub label: String,
    pub explanation: String,
    /// What is amiss, a phrase each.
    pub doubts: Vec<String>,
}

/// An update as the window gets it.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct WordedUpdate {
    #[serde(flatten)]
    pub update: Update,
    /// Of a sentence that is a claim. It counts in that sentence's own text and citations.
    #[specta(optional)]
    pub mark: Option<Mark>,
}

/// Any text, with its sentences marked.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Checked {
    pub citations: Vec<Citation>,
    pub claims: Vec<Claim>,
    pub notes: Vec<String>,
}

impl Message {
    /// Whether the model came to an end, by itself or at a limit.
    pub fn is_finished(&self) -> bool {
        matches!(self.details.state, MessageState::Done | MessageState::Cut)
    }

    /// Whether it is a model's answer to a question that a limit or a Stop broke off.
    pub fn can_go_on(&self) -> bool {
        let Details { state, looped, summary, table, events, is_draft, .. } = &self.details;
        let is_answer = summary.is_none() && table.is_none() && events.is_none() && !is_draft;
        is_answer
            && !self.text.is_empty()
            && !looped
            && matches!(state, MessageState::Cut | MessageState::Stopped)
    }
}

/// All that is known of a message besides its text. Empty for a user's message.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default)]
pub struct Details {
    pub state: MessageState,
    pub error: Option<String>,
    /// Whether the model was stopped because it said the same thing over and over.
    pub looped: bool,
    /// What a reader should know before relying on the reply, a sentence or two each.
    pub notes: Vec<String>,
    pub thinking: Option<String>,
    /// False when the documents don't hold the answer.
    pub found: bool,
    /// The passages that come nearest, when `found` is false.
    pub nearest: Vec<Citation>,
    /// What the question names and the documents don't. The model is then asked only on a retry.
    pub unknown: Vec<String>,
    /// What kind of summary it is, if it is one.
    pub summary: Option<SummaryPlan>,
    /// Of a summary that has them: one for each document.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key_facts: Option<Vec<KeyFacts>>,
    /// Whether the text is a draft of the user's, which Carrel only checked.
    pub is_draft: bool,
    /// Whether code worked it out and worded it.
    pub is_calculated: bool,
    /// Of a cell that has an answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Value>,
    /// Whether a cell has no answer because its clause could be read either way.
    pub is_unclear: bool,
    /// Of a question that was put to each document: those that are wanted, those of which that can't
    /// be told, and the id of the table that holds each one's answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matches: Option<Vec<Listed>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unclear: Option<Vec<Listed>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<String>,
    /// Of a timeline, in order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub events: Option<Vec<Event>>,
    /// If it lists what changed: the ids of the old version and the new.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compared: Option<[String; 2]>,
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

/// The documents' text that the model had for a reply.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Given {
    pub passages: Vec<Citation>,
    /// How many pages it had beyond these.
    pub more_pages: usize,
}
