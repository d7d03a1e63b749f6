//! Qwen and Llama models on MLX.
//!
//! MLX is always built on Apple Silicon, and on Linux with the `mlx` feature. Elsewhere [`Mlx`]
//! refuses to load, so that the worker still builds and can say why.

#[cfg_attr(
    not(any(
        all(target_os = "macos", target_arch = "aarch64"),
        all(target_os = "linux", feature = "mlx")
    )),
    path = "absent.rs"
)]
mod mlx;

pub use mlx::Mlx;
