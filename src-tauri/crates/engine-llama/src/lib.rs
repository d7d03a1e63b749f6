//! GGUF models on llama.cpp.
//!
//! `ffi` is a small safe wrapper over the C interface, and holds all of the crate's `unsafe`.

#[allow(unsafe_code)]
mod ffi;
mod llama;

pub use llama::Llama;
