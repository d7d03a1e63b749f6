//! Finding passages: by keywords and by meaning, with the best of both reranked. It knows the vault
//! and the search models, and no chats.

mod context;
mod finder;
mod indexing;
mod named;
mod question;
mod ranking;
mod shelf;
mod subject;
#[cfg(test)]
mod tests;

pub use finder::{Finder, Ranked, SearchTimes};
pub use question::Question;
pub use shelf::Shelf;
