//! The engine worker's protocol, its client, and the generation loop that all engines share.

mod model;
mod protocol;

pub use model::{Model, Result, Traits};
pub use protocol::*;
