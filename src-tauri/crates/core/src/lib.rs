//! The services of the window and the command line. Each wires the crates below it together, and
//! stores what comes of that. [`Carrel`] only holds them.

mod access;
mod activity;
mod api;
mod carrel;
mod chats;
mod config;
mod doctor;
mod export;
mod imports;
mod library;
mod logging;
mod memos;
mod notes;
mod paths;
mod replies;
mod search;
mod stored;
mod tables;
mod vault;
mod viewer;
pub mod wording;

pub use api::*;
pub use carrel::Carrel;
pub use carrel_answer::{Depth, Reading};
pub use carrel_engine::{Grammar, Input, Role as TurnRole, Turn};
pub use carrel_job::Job;
pub use carrel_models::{Engine as EngineKind, Installed, Precision, SEARCH_MODELS};
pub use carrel_runtime::{Bench, Calibration, Checking, Options, Quantizing};
pub use carrel_vault::Destination;
pub use config::Config;
pub use logging::start_logging;
pub use paths::file_name;
pub use tables::Checklists;
