//! What a change touches, which decides how early it is shown.

use std::ops::Range;

use carrel_text::{Language, amounts_in, dates_in};
use serde::Serialize;
use specta::Type;

const NEGATIONS: [&str; 10] =
    ["cannot", "except", "neither", "never", "no", "non", "nor", "not", "unless", "without"];
const MODALS: [&str; 7] = ["can", "may", "must", "need", "shall", "should", "will"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Type)]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    Amount,
    Date,
    /// A party, or another name or defined term.
    Name,
    /// "Not" and the like, in English.
    Negation,
    /// "Shall", "may" and the like, in English.
    Duty,
}

impl Subject {
    pub fn name(self) -> &'static str {
        match self {
            Self::Amount => "amount",
            Self::Date => "date",
            Self::Name => "name",
            Self::Negation => "negation",
            Self::Duty => "duty",
        }
    }
}

/// A changed word of a clause.
#[derive(Debug)]
pub(crate) struct Word {
    pub bytes: Range<usize>,
    pub starts_sentence: bool,
    pub is_reference: bool,
}

pub(crate) fn touched(text: &str, words: &[Word], language: Language) -> Vec<Subject> {
    if words.is_empty() {
        return Vec::new();
    }
    let dates = Vec::from_iter(dates_in(text, language).into_iter().map(|it| it.bytes));
    let amounts = Vec::from_iter(amounts_in(text, language).into_iter().map(|it| it.bytes));
    let subject = |Word { bytes, starts_sentence, is_reference }: &Word| {
        let is_in = |all: &[Range<usize>]| {
            all.get(all.partition_point(|it| it.end <= bytes.start))
                .is_some_and(|it| it.start < bytes.end)
        };
        let (word, lower) = (&text[bytes.clone()], text[bytes.clone()].to_lowercase());
        Some(match word {
            _ if *is_reference => return None,
            _ if is_in(&dates) => Subject::Date,
            _ if is_in(&amounts) || word.starts_with(char::is_numeric) => Subject::Amount,
            _ if NEGATIONS.contains(&&*lower) || lower.ends_with("n't") => Subject::Negation,
            _ if MODALS.contains(&&*lower) => Subject::Duty,
            _ if *starts_sentence && words.len() > 1 => return None,
            _ if language.capitalizes_nouns() || language.is_stop_word(&lower) => return None,
            _ if word.starts_with(char::is_uppercase) => Subject::Name,
            _ => return None,
        })
    };
    words.iter().filter_map(subject).collect()
}
