//! The only crate that opens connections. Each one passes a [`Gate`].

mod gate;
mod remote;

pub use gate::{Gate, Route};
pub use remote::{Chat, Ending, Piece, Remote, RemoteError};
