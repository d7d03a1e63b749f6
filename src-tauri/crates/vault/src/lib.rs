//! Keys and the encrypted database. No other crate sees a key or writes SQL.
//!
//! `docs/security.md` describes the files and what they protect against.

mod backup;
mod chats;
mod collections;
mod connections;
mod database;
mod deletion;
mod documents;
mod error;
mod folder;
mod imports;
mod keys;
mod messages;
mod names;
mod notes;
mod pages;
mod passages;
mod paths;
mod readings;
mod reserve;
mod reviews;
mod search;
mod secrets;
mod settings;
mod snapshots;
mod summary_notes;
mod vault;
mod vectors;
mod watched;

pub use backup::Restored;
pub use chats::ChatRow;
pub use collections::CollectionRow;
pub use documents::{Content, DocumentRow, NewDocument, Original};
pub use error::{Result, VaultError};
pub use folder::create_folder;
pub use imports::{Destination, ImportRow, Lane, Stage};
pub use keys::{
    Protection, RecoveryCode, SHORTEST_PASSPHRASE, Unlock, keychain_available, try_keychain,
};
pub use messages::{MessageMatch, MessageRow, NewMessage};
pub use names::Known;
pub use notes::{Holder, NoteRow};
pub use pages::PageRow;
pub use passages::{PassageEntry, PassageRow};
pub use readings::Outdated;
pub use reviews::{CellPlace, CellRow, ColumnRow, NewReview, ReviewLineRow, ReviewRow};
pub use search::Scope;
pub use settings::decode;
pub use snapshots::{Owners, SnapshotReader, SnapshotWriter, TokenRange};
pub use vault::{Slots, Vault};
pub use watched::FolderScan;
