//! The worker that embeds and reranks passages.

fn main() -> std::process::ExitCode {
    carrel_engine::serve_encoder::<carrel_engine_llama::Bert>()
}
