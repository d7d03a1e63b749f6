//! Qwen models on MLX.
