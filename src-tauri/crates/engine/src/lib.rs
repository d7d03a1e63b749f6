//! The engine worker's protocol, its client, and the generation loop that all engines share.
//!
//! The app holds an [`Engine`]. A worker implements [`Model`] and calls [`serve`].
//! The search models have a worker of their own, behind [`Encoder`].

mod client;
mod drafting;
mod encoder;
mod generate;
mod model;
mod output;
mod prompt;
mod protocol;
#[cfg(test)]
mod scripted;
mod serve;
mod state;
mod template;
mod throttle;

pub use client::Engine;
pub use encoder::{Encode, Encoder, Texts, serve_encoder};
pub use model::{Model, Result, Traits};
pub use output::Output;
pub use protocol::*;
pub use serve::serve;
pub use template::Template;
pub use tokio_util::sync::CancellationToken;
