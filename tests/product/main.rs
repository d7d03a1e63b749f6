//! Tests of the whole product, through its real executables, database and engines.
//!
//! `scripts/test` installs the model that they need. It is small and writes poor text, so they
//! check behaviour, not wording.

#![allow(clippy::unwrap_used)]
// Some tests run only on Linux.
#![cfg_attr(not(target_os = "linux"), allow(dead_code, unused_imports))]

mod authors;
mod budgets;
mod chats;
mod checks;
mod comparing;
mod contracts;
mod crashes;
mod damage;
mod doctor;
mod documents;
mod downloads;
mod exports;
mod faults;
mod filling;
mod fixtures;
mod guided;
mod interrupts;
mod languages;
mod library;
mod lists;
mod machine;
mod marks;
mod matters;
mod mlx;
mod mock;
mod network;
mod notes;
mod own_server;
mod places;
mod quantizing;
mod qwen;
mod removal;
mod replies;
mod rereading;
mod sandbox;
mod search;
mod seen;
mod serve;
mod snapshots;
mod summaries;
mod support;
mod tables;
mod timelines;
mod upgrades;
mod vault;
mod words;
