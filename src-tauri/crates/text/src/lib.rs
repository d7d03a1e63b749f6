//! Pages, their structure, and the words on them. Pure: nothing here reads a file or runs a model.

mod amounts;
mod boilerplate;
mod changes;
mod citation;
mod dates;
mod drawn;
mod excerpt;
mod facts;
mod follow_up;
mod key_sentences;
mod language;
mod live;
mod markdown;
mod numerals;
mod outline;
mod page;
mod part;
mod passages;
mod phrases;
mod place;
mod repetition;
mod sentences;
mod setting;
mod speakers;
mod structure;
mod table;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
mod trail;
mod units;
mod words;

pub use amounts::{Amount, Bound, Sign, amounts, amounts_in, spelled};
pub use changes::Change;
pub use citation::{Citation, Cuts, Doubt, Span, Verdict};
pub use dates::{Date, WrittenDate, dates, dates_in};
pub use drawn::{Drawn, DrawnCell, Look, Run};
pub use excerpt::Excerpt;
pub use facts::{Fact, Sort, facts, facts_in, month};
pub use follow_up::leans_on_earlier_question;
pub use key_sentences::key_sentences;
pub use language::Language;
pub use markdown::as_markdown;
pub use numerals::ascii_digit;
pub use outline::{Heading, Outline};
pub use page::{Page, Paging, trimmed};
pub use part::Part;
pub use passages::{Cutter, Passage, chunks};
pub use phrases::{in_words, numbered, shortened, some_of};
pub use place::page_place;
pub use repetition::Repetition;
pub use sentences::{ends_sentence, sentences};
pub use speakers::{speakers, turns};
pub use structure::*;
pub use table::{Entry, Line, Table};
pub use trail::{Opening, Trail};
pub use units::{Unit, scale_named_in};
pub use words::{
    Words, is_number, is_stop_word, joined_words, number_spellings, stem, stems, words,
};
