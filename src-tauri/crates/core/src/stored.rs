//! Between the vault's rows and the API's types.
//!
//! A reply's `details` are stored as the JSON of [`Details`], so a field there is never renamed, and
//! a new one has a default. `tests/vaults` holds every released form to that.

use carrel_answer::{Answer, Ending, Exchange, Reading, SummaryPlan};
use carrel_error::Result;
use carrel_text::{Span, page_place};
use carrel_vault::{DocumentRow, MessageRow, Vault, decode};
use serde::{Deserialize, Serialize};

use crate::{
    api::{Details, Document, Message, MessageState, Role, Wording},
    wording,
};

/// The `details` of a user's message: what it takes to ask it again, and to start the next prompt
/// with the same tokens.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Request {
    pub summary: Option<SummaryPlan>,
    /// A text to check, in the place of a question.
    pub draft: Option<String>,
    /// Set if a timeline is wanted.
    pub timeline: Option<TimelinePlan>,
    pub reading: Reading,
    pub passages: Vec<Span>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct TimelinePlan {
    pub only_quotes: bool,
}

/// A question of a chat, with its reply.
#[derive(Debug, Clone)]
pub(crate) struct Pair {
    pub question_id: i64,
    pub question: String,
    pub request: Request,
    pub reply: Message,
}

/// The vault adds messages in pairs.
pub(crate) fn pairs(messages: Vec<MessageRow>) -> Result<Vec<Pair>> {
    let mut messages = messages.into_iter();
    let pair = |(question, reply): (MessageRow, MessageRow)| {
        Ok(Pair {
            question_id: question.id,
            request: decode(&question.details)?,
            question: question.text,
            reply: message(reply)?,
        })
    };
    std::iter::from_fn(|| messages.next().zip(messages.next())).map(pair).collect()
}

impl From<Pair> for Exchange {
    fn from(Pair { question, request, reply, .. }: Pair) -> Self {
        // The model would take a draft for its own words, and a timeline would fill its context.
        let is_left_out = request.draft.is_some() || request.timeline.is_some();
        let (question, answer) =
            if is_left_out { Default::default() } else { (question, reply.text) };
        Self {
            question,
            summary: request.summary,
            answer,
            given: request.passages,
            forgotten_exchanges: reply.details.forgotten_messages / 2,
        }
    }
}

pub(crate) fn message(row: MessageRow) -> Result<Message> {
    let MessageRow { id, from_user, text, details, versions } = row;
    let (role, mut details) = if from_user {
        (Role::User, Details::default())
    } else {
        (Role::Assistant, decode(&details)?)
    };
    let citations = details.citations.iter_mut().chain(&mut details.nearest);
    citations.filter(|it| it.place.is_empty()).for_each(|it| it.place = page_place(it.page));
    Ok(worded(Message { id, role, text, versions, details, wording: Wording::default() }))
}

/// With the wording that goes with the rest of it.
pub(crate) fn worded(message: Message) -> Message {
    Message { wording: wording::of(&message), ..message }
}

pub(crate) fn cell(text: String, details: &str) -> Result<Message> {
    let details = details.into();
    message(MessageRow { id: 0, from_user: false, text, details, versions: Vec::new() })
}

/// One that is in no chat.
pub(crate) fn reply(text: String, details: Details) -> Message {
    let (versions, wording) = Default::default();
    worded(Message { id: 0, role: Role::Assistant, text, versions, details, wording })
}

pub(crate) fn encode(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain structs always serialize")
}

impl From<&Answer> for Details {
    fn from(answer: &Answer) -> Self {
        let Answer { ending, thinking, .. } = answer;
        Self {
            state: match ending {
                Ending::Unfinished => MessageState::Unfinished,
                Ending::Done => MessageState::Done,
                Ending::Cut | Ending::Looped => MessageState::Cut,
                Ending::Stopped => MessageState::Stopped,
                Ending::Failed(_) => MessageState::Failed,
            },
            error: if let Ending::Failed(error) = ending { Some(error.to_string()) } else { None },
            looped: *ending == Ending::Looped,
            notes: answer.notes.clone(),
            thinking: Some(thinking.clone()).filter(|thinking| !thinking.is_empty()),
            found: answer.found,
            nearest: answer.nearest.clone(),
            unknown: answer.unknown.clone(),
            summary: None,
            key_facts: answer.key_facts.clone(),
            is_draft: false,
            is_calculated: answer.is_calculated,
            value: answer.value.clone(),
            is_unclear: answer.is_unclear,
            matches: answer.matches.clone(),
            unclear: answer.unclear.clone(),
            table: None,
            events: answer.events.clone(),
            compared: answer.compared.clone(),
            citations: answer.citations.clone(),
            claims: answer.claims.clone(),
            coverage: answer.coverage.clone(),
            forgotten_messages: 2 * answer.forgotten_exchanges,
            stand_ins: answer.stand_ins.clone(),
            server: answer.server.clone(),
            stats: answer.stats.clone(),
        }
    }
}

impl From<DocumentRow> for Document {
    fn from(row: DocumentRow) -> Self {
        let DocumentRow {
            id, name, format, bytes, pages, ocr, blank, unreadable, warnings, ..
        } = row;
        let pages_read = pages - (blank.len() + unreadable.len()) as u32;
        Self {
            id,
            file: name,
            other_names: Vec::new(),
            format,
            pages,
            language: row.language.name().into(),
            page_noun: row.paging.noun().into(),
            reading: row.reading,
            pages_read,
            ocr,
            blank,
            unreadable,
            partial: row.partial,
            warnings,
            bytes,
            added_at: row.added_at,
            earlier: row.earlier,
        }
    }
}

/// The document as the vault has it, by the name that the caller knows it by.
pub(crate) fn row(vault: &Vault, document: &Document) -> Result<DocumentRow> {
    Ok(vault.document_as(&document.id, &document.file)?)
}

pub(crate) fn rows(vault: &Vault, documents: &[Document]) -> Result<Vec<DocumentRow>> {
    documents.iter().map(|document| row(vault, document)).collect()
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    pub fn reply(text: &str, details: serde_json::Value) -> Message {
        cell(text.into(), &details.to_string()).unwrap()
    }

    #[test]
    fn a_citation_that_was_stored_with_only_its_quote_is_named_by_its_page() {
        let old = serde_json::json!([{"document": "d", "file": "a", "page": 2, "quote": "Q."}]);
        let Details { citations, nearest, .. } =
            reply("", serde_json::json!({"citations": old, "nearest": old})).details;
        assert_eq!([&citations[0].place, &nearest[0].place], ["p. 2"; 2]);
    }
}
