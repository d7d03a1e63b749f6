//! All of the words that Carrel says to a model.
//!
//! A prompt runs fixed text, documents, then what belongs to one chat, so that all chats about a
//! document start with the same tokens.

use std::fmt::Write;

use carrel_engine::{Role, Turn};

use super::excerpt::Excerpt;

const PLAIN_CHAT: &str = "You are a helpful assistant. Answer clearly and concisely.";

const READER: &str = "You help the user understand their documents. Use only what the documents say, and keep \
their names, numbers and dates exact. Answer directly and briefly. If the documents do not hold the answer, reply: \
The documents do not say.";

pub(super) const SUMMARIZE_DOCUMENT: &str = "Summarize the document in one or two paragraphs, in its own language. \
Say what it is, then give its main points in order, from beginning to end.";

const SUMMARIZE_PART: &str = "Summarize the text above in one short paragraph, in its own language. Give its main points in order.";

pub(super) fn plain_chat() -> Turn {
    Turn::new(Role::System, PLAIN_CHAT)
}

/// The system turn of a chat about documents. It holds them, if they are read whole.
pub(super) fn reader(whole: &[Excerpt]) -> Turn {
    Turn::new(Role::System, format!("{READER}\n\n{}", quoted(whole)).trim_end())
}

pub(super) fn question(passages: &[Excerpt], question: &str) -> Turn {
    if passages.is_empty() {
        return Turn::new(Role::User, question);
    }
    Turn::new(Role::User, format!("{}Question: {question}", quoted(passages)))
}

/// Asks for a summary of one part of a long document, or of the notes on several parts.
pub(super) fn summarize_part(text: &str) -> Vec<Turn> {
    let system = "You write accurate summaries. Use only what the text says, and keep its names and numbers exact.";
    vec![
        Turn::new(Role::System, system),
        Turn::new(Role::User, format!("{text}\n\n{SUMMARIZE_PART}")),
    ]
}

/// Excerpts under their file names and page numbers.
fn quoted(excerpts: &[Excerpt]) -> String {
    let mut text = String::new();
    for of_one_file in excerpts.chunk_by(|a, b| a.document == b.document) {
        writeln!(text, "Document: {}\n", of_one_file[0].file).ok();
        for excerpt in of_one_file {
            writeln!(text, "[Page {}]\n{}\n", excerpt.page, excerpt.text).ok();
        }
    }
    text
}

/// Whether a sentence says that the documents lack the answer. "The lease does not allow pets" is
/// an answer, so a refusal must speak of what is said, not of what is so.
pub(super) fn is_refusal(sentence: &str) -> bool {
    let sentence =
        sentence.to_lowercase().replace('’', "'").replace("n't", " not").replace(" explicitly", "");
    let has = |phrases: &[&str]| phrases.iter().any(|phrase| sentence.contains(phrase));
    let names_the_source = has(&["document", "text", "passage", "information", "context"]);
    has(&[
        "do not say",
        "does not say",
        "not mention",
        "no mention",
        "no information",
        "not enough information",
        "i do not know",
    ]) || (names_the_source
        && has(&[
            "not provide",
            "not contain",
            "not specif",
            "not state",
            "not include",
            "not hold",
            "not find",
            "not found",
            "not given",
            "not available",
        ]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_is_told_from_a_negative_answer() {
        for refusal in [
            "The documents do not say.",
            "The text doesn’t explicitly state a date.",
            "That is not mentioned.",
        ] {
            assert!(is_refusal(refusal), "{refusal}");
        }
        for answer in ["The lease does not allow pets.", "The price does not include tax.", "No."] {
            assert!(!is_refusal(answer), "{answer}");
        }
    }
}
