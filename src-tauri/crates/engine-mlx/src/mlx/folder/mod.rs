//! Reads a Hugging Face or mlx-community folder, and refuses by name what can't be run.

mod chat;
mod config;
mod disk;
mod json;
mod layout;
mod quantization;
mod shards;
mod vocabulary;
mod weights;

pub use chat::chat_traits;
pub use config::{Config, DeltaNetConfig, ExpertsConfig, Family, RopeConfig, RopeScaling};
pub use disk::{Extent, Stack};
pub use quantization::Packing;
pub use vocabulary::Vocabulary;
pub use weights::{Matrix, Module, Weights};
