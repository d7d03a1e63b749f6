//! The two authors of answers: a model on this computer, and the user's own server.

mod local;
mod read_ahead;
mod remote;
mod sequel;
mod tokens;
mod translate;

pub use local::LocalAuthor;
pub use remote::{RemoteAuthor, Server};
