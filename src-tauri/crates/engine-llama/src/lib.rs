//! GGUF models on llama.cpp.
//!
//! `ffi` is a small safe wrapper over the C interface, and `attention` is a kernel that llama.cpp
//! calls back. They hold all of the crate's `unsafe`.

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod attention;
#[allow(unsafe_code)]
mod ffi;
mod llama;
mod stretches;

pub use llama::Llama;
