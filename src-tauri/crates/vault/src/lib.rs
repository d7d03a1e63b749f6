//! Keys and the encrypted database. No other crate sees a key or writes SQL.
//!
//! `docs/security.md` describes the files and what they protect against.

mod chats;
mod collections;
mod database;
mod documents;
mod error;
mod imports;
mod keys;
mod paths;
mod search;
mod settings;
mod snapshots;
mod vault;
mod watched;

pub use chats::{ChatRow, MessageRow, NewMessage};
pub use collections::CollectionRow;
pub use documents::{DocumentRow, NewDocument, Original, PageRow};
pub use error::{Result, VaultError};
pub use imports::{Destination, ImportRow, Lane, Stage};
pub use keys::{Protection, RecoveryCode, Unlock, keychain_available};
pub use search::{PassageRow, Query};
pub use snapshots::{Owners, SnapshotReader, SnapshotWriter, Span};
pub use vault::{Slots, Vault, create_folder};
pub use watched::FolderScan;
