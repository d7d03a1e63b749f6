//! The one facade for the window and the command line.
//!
//! Everything is a method of [`Carrel`], and each module here adds those of one subject.

mod access;
mod api;
mod bench;
mod carrel;
mod chats;
mod collections;
mod complete;
mod governor;
mod hibernate;
mod imports;
mod job;
mod library;
mod logging;
mod models;
mod overview;
mod reply;
mod review;
mod runner;
mod search;
mod settings;
mod status;
mod text;
mod viewer;

pub use api::*;
pub use bench::Bench;
pub use carrel::{Carrel, Config};
pub use carrel_models::{Engine as EngineKind, Installed, Precision, SEARCH_MODELS};
pub use carrel_vault::Destination;
pub use job::Job;
pub use library::file_name;
pub use logging::start_logging;
pub use reply::Reading;
pub use runner::Options;
pub use search::Depth;
pub use status::in_words;
