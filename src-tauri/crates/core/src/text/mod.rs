//! Words, sentences and passages. Pure functions of text.

mod passages;
mod sentences;
mod words;

pub(crate) use passages::{chunks, passages};
pub(crate) use sentences::sentences;
pub(crate) use words::{is_number, leans_on_earlier_question, search_terms, stems};
