//! Tests of the whole product, through its real executables, database and engines.
//!
//! `scripts/test` installs the model that they need. It is small and writes poor text, so they
//! check behaviour, not wording.

#![allow(clippy::unwrap_used)]

mod chats;
mod checks;
mod crashes;
mod documents;
mod faults;
mod fixtures;
mod library;
mod machine;
mod mlx;
mod network;
mod qwen;
mod replies;
mod sandbox;
mod search;
mod serve;
mod snapshots;
mod summaries;
mod support;
mod vault;
