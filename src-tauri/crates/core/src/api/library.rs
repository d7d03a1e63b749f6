//! Collections, and the queue of files on their way in. The window gets names, never paths.

use std::path::PathBuf;

use carrel_job::Update;
use serde::Serialize;
use specta::Type;

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Collection {
    pub id: String,
    pub name: String,
    /// The ids of its documents.
    pub documents: Vec<String>,
    /// What each of those is called here.
    pub files: Vec<String>,
    pub folder: Option<WatchedFolder>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct WatchedFolder {
    pub name: String,
    /// It can't be found now, as when its disk is unplugged.
    pub missing: bool,
    #[serde(skip)]
    pub path: PathBuf,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ImportQueue {
    /// Oldest first. Of a very long queue, only the first of each state and destination.
    pub files: Vec<Import>,
    /// How many files are waiting or being read.
    pub pending: u32,
    /// How many are locked or have failed.
    pub held: u32,
    /// How many have had their turn since the queue was last idle.
    pub done: u32,
    /// Changes when documents, or those of a chat or a collection, may have.
    pub library_version: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Import {
    pub id: i64,
    /// The file's name, without its folder.
    pub file: String,
    pub chat: Option<String>,
    pub collection: Option<String>,
    pub review: Option<String>,
    pub state: ImportState,
    /// Why it failed, or that the password was wrong.
    pub error: Option<String>,
    pub progress: Option<Update>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "lowercase")]
pub enum ImportState {
    Waiting,
    Reading,
    /// It waits for its password.
    Locked,
    Failed,
}

/// What some files and folders hold.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Contents {
    pub files: Vec<PathBuf>,
    pub passed_over: Vec<PassedOver>,
}

/// Something in a folder that was not added with it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct PassedOver {
    /// Its name, without its folder.
    pub file: String,
    pub reason: PassReason,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum PassReason {
    /// Its extension is that of no format that Carrel reads.
    Format,
    Hidden,
    /// Microsoft Office keeps one beside each document that it has open.
    LockFile,
    BrokenLink,
    /// With all that it holds.
    HiddenFolder,
}
