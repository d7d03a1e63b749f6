//! The only crate that opens connections. Each one passes a [`Gate`].

mod choice;
mod gate;
mod gated;
mod proxy;
mod remote;

pub use choice::Choice;
pub use gate::{Gate, Route};
pub use proxy::BadProxy;
pub use remote::{Chat, Ending, Piece, Remote, RemoteError};
