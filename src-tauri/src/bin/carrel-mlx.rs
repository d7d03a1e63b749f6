//! The MLX engine's worker. It must not use `carrel` or llama.cpp, whose symbols clash with MLX's.

fn main() -> std::process::ExitCode {
    carrel_engine::serve::<carrel_engine_mlx::Mlx>()
}
