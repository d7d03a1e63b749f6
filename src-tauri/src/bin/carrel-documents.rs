//! The worker that parses documents and draws their pages.

fn main() -> std::process::ExitCode {
    carrel_documents::serve()
}
