//! Words, sentences and passages. Pure functions of text.

mod facts;
mod key_sentences;
mod lines;
mod passages;
mod sentences;
mod words;

pub(crate) use facts::{Fact, Sort, facts};
pub(crate) use key_sentences::key_sentences;
pub(crate) use lines::Part;
pub(crate) use passages::{Cutter, chunks};
pub(crate) use sentences::sentences;
pub(crate) use words::{is_number, leans_on_earlier_question, search_terms, stems};
