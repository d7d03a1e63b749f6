//! The worker that embeds and reranks passages, and judges claims.

fn main() -> std::process::ExitCode {
    carrel_encoders::serve()
}
