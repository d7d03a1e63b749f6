//! Owned handles on llama.cpp's objects.
//!
//! The `llama-cpp-2` crate isn't used because it can neither copy a sequence's state to memory
//! safely nor reach the loader's and the scheduler's options.

mod backends;
mod context;
mod experts;
mod hooks;
mod importance;
mod log;
mod probe;
mod quantizer;
mod sampler;
mod weights;

pub use backends::gpu;
pub use context::{Context, ContextOptions, Part, Sequence};
pub use importance::Importance;
pub use probe::probe;
pub use quantizer::quantize;
pub use sampler::Sampler;
pub use weights::{Placement, Weights};
