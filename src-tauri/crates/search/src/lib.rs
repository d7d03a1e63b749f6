//! Finding passages: by keywords and by meaning, with the best of both reranked. It knows the vault
//! and the search models, the judge of claims among them, and no chats.

mod context;
mod entailment;
mod finder;
mod glossary;
mod indexing;
mod named;
mod question;
mod ranking;
mod references;
mod search;
mod shelf;
mod subject;
#[cfg(test)]
mod tests;

pub use entailment::Entailment;
pub use finder::{Finder, Ranked, SearchTimes};
pub use question::Question;
pub use shelf::Shelf;
