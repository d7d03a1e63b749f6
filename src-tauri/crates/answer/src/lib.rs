//! Questions, cells, summaries and timelines. Each task gathers text from a [`Corpus`], has an [`Author`] write from
//! it, and checks what was written with a [`Judge`]. It gives an [`Answer`], and stores nothing.
//!
//! Nothing here knows a vault or a model, so a task is tested from strings: see `tests.rs`.

mod absent;
mod answer;
mod arithmetic;
mod author;
mod budget;
mod cell;
mod check;
mod checklist;
mod corpus;
mod coverage;
mod cue;
mod draft;
mod english;
mod figures;
mod foreign;
mod gathering;
mod headings;
mod judge;
mod lookup;
mod mentions;
mod naming;
mod passages;
mod phrasing;
mod plan;
mod preface;
mod prompts;
mod prose;
mod question;
mod record;
mod refusal;
mod scope;
mod summary;
mod survey;
mod talk;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod timeline;
mod versions;
mod vetted;
mod writer;

pub use answer::{Answer, Claim, Ending, StandIn, Stats};
pub use author::{
    Author, Choosing, Chosen, Finish, Grammar, Heard, Prompt, Role, Sequel, Traits, Turn, Writing,
    Written,
};
pub use cell::{Asking, Column, Fact, Kind, Lean, Value, cell};
pub use check::check;
pub use checklist::{Checklist, KeyColumn, first_questions};
pub use corpus::{Corpus, Depth, Found, Match, Source, excerpt_at};
pub use coverage::Coverage;
pub use judge::{Judge, Judgement};
pub use phrasing::names_documents;
pub use plan::{SummaryLength, SummaryPlan};
pub use preface::Preface;
pub use question::{Exchange, Question, Reading, ask};
pub use scope::scope;
pub use summary::{KeyFact, KeyFacts, OTHER_KIND, Summarizing, summarize};
pub use survey::{CellState, Listed, Response, Survey};
pub use timeline::{Event, timeline};
pub use writer::Desk;
