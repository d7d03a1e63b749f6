//! Keys and the encrypted database. No other crate sees a key or writes SQL.
//!
//! `docs/security.md` describes the files and what they protect against.

mod backup;
mod chats;
mod collections;
mod connections;
mod database;
#[cfg(test)]
mod deletion_tests;
mod documents;
mod error;
mod imports;
mod keys;
mod messages;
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

pub use chats::ChatRow;
pub use collections::CollectionRow;
pub use documents::{DocumentRow, NewDocument, Original, PageRow};
pub use error::{Result, VaultError};
pub use imports::{Destination, ImportRow, Lane, Stage};
pub use keys::{Protection, RecoveryCode, Unlock, keychain_available};
pub use messages::{MessageMatch, MessageRow, NewMessage};
pub use passages::{Passage, PassageEntry, PassageRow};
pub use reviews::ReviewRow;
pub use search::{Scope, Words};
pub use snapshots::{Owners, SnapshotReader, SnapshotWriter, Span};
pub use vault::{Slots, Vault, create_folder};
pub use watched::FolderScan;
