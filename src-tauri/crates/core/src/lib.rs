//! The one facade for the window and the command line.
//!
//! Everything is a method of [`Carrel`], and each module here adds those of one subject.

mod access;
mod api;
mod backup;
mod bench;
mod carrel;
mod chat_setup;
mod chats;
mod collections;
mod complete;
mod export;
mod governor;
mod hibernate;
mod imports;
mod job;
mod library;
mod logging;
mod models;
mod network;
mod overview;
mod reply;
mod review;
mod runner;
mod search;
mod settings;
mod status;
mod temporary;
mod text;
mod viewer;
pub mod wording;

pub use api::*;
pub use bench::Bench;
pub use carrel::{Carrel, Config};
pub use carrel_engine::{Input, Role as TurnRole, Turn};
pub use carrel_models::{Engine as EngineKind, Installed, Precision, SEARCH_MODELS};
pub use carrel_vault::Destination;
pub use job::Job;
pub use library::file_name;
pub use logging::start_logging;
pub use reply::Reading;
pub use runner::Options;
pub use search::Depth;
use wording::in_words;
