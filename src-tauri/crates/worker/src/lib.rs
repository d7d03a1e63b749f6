//! Child processes that do risky or heavy work, and the pipe to them.
//!
//! The app holds a [`Worker`]; the child calls [`connect`]. Each side sends [`Frame`]s: a JSON
//! message, and raw bytes beside it for what is too large to encode.

mod child;
mod dumps;
mod frame;
mod parent;
mod process;
mod sandbox;

pub use child::{Outbox, connect};
pub use dumps::forbid_core_dumps;
#[cfg(target_os = "linux")]
pub use dumps::while_inspectable;
pub use frame::Frame;
pub use parent::{Worker, WorkerError};
pub use process::{exit_now, release_free_memory};
pub use sandbox::{Grants, is_sandbox_whole};
