//! The engine worker's protocol, its client, and the generation loop that all engines share.
//!
//! The app holds an [`Engine`]. A worker implements [`Model`] and calls [`serve`].

mod choose;
mod client;
mod drafting;
mod generate;
mod grammar;
mod guide;
mod measuring;
mod model;
mod output;
pub mod probe;
mod prompt;
mod protocol;
mod reply;
#[cfg(test)]
mod scripted;
mod serve;
mod state;
mod template;
mod thinking;
mod throttle;

pub use client::Engine;
pub use generate::Listener;
pub use grammar::Grammar;
pub use guide::Mask;
pub use model::{Model, Result, Traits};
pub use output::Output;
pub use probe::{Gpu, Processors, Throughput};
pub use protocol::*;
pub use serve::serve;
pub use template::Template;
pub use tokio_util::sync::CancellationToken;
