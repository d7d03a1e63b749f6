//! Questions and summaries. Each task gathers text from a [`Corpus`], has an [`Author`] write from
//! it, and checks what was written with a [`Judge`]. It gives an [`Answer`], and stores nothing.
//!
//! Nothing here knows a vault or a model, so a task is tested from strings: see `tests.rs`.

mod absent;
mod answer;
mod arithmetic;
mod author;
mod check;
mod corpus;
mod coverage;
mod draft;
mod english;
mod figures;
mod judge;
mod lookup;
mod naming;
mod passages;
mod plan;
mod preface;
mod prompts;
mod question;
mod record;
mod refusal;
mod summary;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod writer;

pub use answer::{Answer, Claim, Ending, StandIn, Stats};
pub use author::{
    Author, Choosing, Chosen, Finish, Grammar, Heard, Prompt, Role, Sequel, Traits, Turn, Writing,
    Written,
};
pub use check::check;
pub use corpus::{Corpus, Depth, Found, Match, Source, excerpt_at};
pub use coverage::Coverage;
pub use judge::{Judge, Judgement};
pub use plan::{SummaryLength, SummaryPlan};
pub use preface::Preface;
pub use question::{Exchange, Question, Reading, ask};
pub use summary::summarize;
pub use writer::Desk;
