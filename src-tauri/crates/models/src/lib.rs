//! The model catalog: download, verification, import and quantization.
//!
//! [`Store`] is the way in. Everything here is synchronous, and only [`Hub`] uses the network.

mod catalog;
mod checkpoint;
mod choice;
mod disk;
mod error;
#[cfg(test)]
mod fixture;
mod gguf;
mod hub;
mod mlx;
mod progress;
mod rounding;
mod shape;
mod store;

pub use catalog::{Class, FALLBACK, SEARCH_MODELS, guessed_shape, is_in_catalog, stand_in_for};
pub use choice::{Engine, Precision};
pub use error::ModelError;
pub use hub::Hub;
pub use progress::{OnProgress, Progress, Stage};
pub use shape::{Experts, Shape};
pub use store::{Embedder, Found, Installed, JudgeModel, Listing, Recipe, SearchModels, Store};
