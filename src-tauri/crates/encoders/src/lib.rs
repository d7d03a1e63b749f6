//! The small models that embed, rerank and judge, each from a folder in the Hugging Face layout.
//!
//! They run on the processor, in a worker that calls [`serve`]. The app holds an [`Encoder`].

mod attention;
mod bert;
mod checkpoint;
mod config;
mod deberta;
mod layer;
mod linear;
mod model;
mod modernbert;
mod ranks;
mod rows;
mod worker;

use std::fmt::Display;

use serde::{Deserialize, Serialize};
pub use worker::{Encoder, Texts, serve};

/// Why a model can't be used.
#[derive(Debug, thiserror::Error, Serialize, Deserialize)]
#[error("{0}")]
pub struct Unusable(String);

type Result<T> = std::result::Result<T, Unusable>;

fn unusable(cause: impl Display) -> Unusable {
    Unusable(cause.to_string())
}
