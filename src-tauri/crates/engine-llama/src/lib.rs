//! GGUF models on llama.cpp.
//!
//! `ffi` is a small safe wrapper over the C interface, and llama.cpp calls `kernels` back.
//! They hold all of the crate's `unsafe`.

#[allow(unsafe_code)]
mod ffi;
#[cfg_attr(not(target_arch = "x86_64"), path = "no_kernels.rs")]
#[allow(unsafe_code)]
mod kernels;
mod llama;
mod quantizing;
mod redo;
mod stretches;

pub use llama::Llama;
