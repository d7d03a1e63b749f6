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
mod notes;
mod passages;
mod paths;
mod reviews;
mod search;
mod settings;
mod snapshots;
mod vault;
mod vectors;
mod watched;

pub use chats::{ChatRow, MessageRow, NewMessage};
pub use collections::CollectionRow;
pub use documents::{DocumentRow, NewDocument, Original, PageRow};
pub use error::{Result, VaultError};
pub use imports::{Destination, ImportRow, Lane, Stage};
pub use keys::{Protection, RecoveryCode, Unlock, keychain_available};
pub use passages::{Passage, PassageEntry, PassageRow};
pub use reviews::ReviewRow;
pub use search::{Scope, Words};
pub use snapshots::{Owners, SnapshotReader, SnapshotWriter, Span};
pub use vault::{Slots, Vault, create_folder};
pub use watched::FolderScan;
