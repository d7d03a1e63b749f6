//! The worker that runs GGUF models on llama.cpp.

fn main() -> std::process::ExitCode {
    carrel_engine::serve::<carrel_engine_llama::Llama>()
}
