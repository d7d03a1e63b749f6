//! Owned handles on llama.cpp's objects.
//!
//! The `llama-cpp-2` crate isn't used because it can neither copy a sequence's state to memory
//! safely nor reach the loader's and the scheduler's options.

mod backends;
mod context;
#[cfg(unix)]
mod experts;
mod hooks;
mod log;
mod sampler;
mod weights;

pub use backends::gpu;
pub use context::{Context, ContextOptions, Logits, Part, Sequence};
pub use sampler::Sampler;
pub use weights::{Placement, Weights};
