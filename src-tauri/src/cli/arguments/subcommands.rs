//! The commands that have commands of their own.

use std::path::PathBuf;

use carrel_core::{EngineKind, Precision};
use clap::Subcommand;

use super::{
    ModelFlags, SetupFlags,
    values::{Format, size},
};

#[derive(Debug, Subcommand)]
pub enum Chats {
    /// List chats, the latest first
    List,
    /// Print a chat's messages
    Show { id: String },
    /// Write on at the end of a chat's last answer, which was cut off or stopped
    Continue {
        id: String,
        #[command(flatten)]
        model: ModelFlags,
    },
    /// Find the messages that hold all of some words
    Search { query: String },
    /// Print a chat with its quotes, files and pages
    Export {
        id: String,
        #[arg(long, value_enum, default_value_t = Format::Markdown, conflicts_with = "json")]
        format: Format,
    },
    /// Keep a chat at the top of the window's list
    Pin {
        id: String,
        /// Unpin it
        #[arg(long)]
        off: bool,
    },
    /// Set a chat's instructions, and who answers in it
    Set {
        id: String,
        /// The id of an installed model
        #[arg(long)]
        model: Option<String>,
        /// Go back to the model in use on this computer
        #[arg(long, conflicts_with_all = ["model", "server"])]
        local: bool,
        #[command(flatten)]
        setup: SetupFlags,
    },
    /// Give a chat a new title
    Rename { id: String, title: String },
    /// Delete a chat for good
    Delete { id: String },
}

#[derive(Debug, Subcommand)]
pub enum Docs {
    /// Add files, or the documents in folders, to the vault
    Add {
        #[arg(required = true, value_name = "PATH")]
        files: Vec<PathBuf>,
        /// Put them in this collection too
        #[arg(long, value_name = "NAME")]
        collection: Option<String>,
        /// Read a locked PDF's password from standard input
        #[arg(long)]
        password_stdin: bool,
    },
    /// List the vault's documents, the latest first
    List {
        /// List only this collection's
        #[arg(long, value_name = "NAME")]
        collection: Option<String>,
    },
    /// Give a document another name
    Rename {
        /// Its id, its file name, or the path that it was added from
        document: String,
        name: String,
    },
    /// Write a document's original to a new file, which is not encrypted
    Save {
        /// Its id, its file name, or the path that it was added from
        document: String,
        file: PathBuf,
    },
    /// Remove a document for good; the file that it came from is not touched
    Remove {
        /// Its id, its file name, or the path that it was added from
        document: String,
        /// Only take it out of this collection
        #[arg(long, value_name = "NAME")]
        collection: Option<String>,
    },
}

#[derive(Debug, Subcommand)]
pub enum Collections {
    /// List collections, with their sizes and folders
    List,
    /// Make an empty collection
    Create { name: String },
    /// Give a collection a new name
    Rename { name: String, new_name: String },
    /// Delete a collection; its documents stay
    Delete { name: String },
    /// Keep a collection in step with a folder
    Watch {
        name: String,
        #[arg(required_unless_present = "stop")]
        folder: Option<PathBuf>,
        /// Stop watching; the documents stay
        #[arg(long, conflicts_with = "folder")]
        stop: bool,
    },
}

#[derive(Debug, Subcommand)]
pub enum Models {
    /// List the catalog, and what is installed
    List,
    /// Download a model
    Pull {
        /// A catalog id, a hub repository of safetensors, or `search` [default: the one that suits this machine]
        id: Option<String>,
        /// mlx or llama [default: mlx on Apple Silicon, else llama]
        #[arg(long)]
        engine: Option<EngineKind>,
        /// For an unquantized model: q4, q8, f16 or f32 [default: q4]
        #[arg(long, requires = "id")]
        precision: Option<Precision>,
    },
    /// List the models that LM Studio, Ollama and the Hugging Face cache hold
    Found,
    /// Use a model where it lies, with no copy
    Link {
        /// An id from `models found`, a GGUF file or a model folder
        model: String,
    },
    /// Show the memory that a model would take, without loading it
    Fit(ModelFlags),
    /// Move to a model's newer revision, and keep the earlier one
    Update {
        id: String,
        /// mlx or llama [default: mlx on Apple Silicon, else llama]
        #[arg(long)]
        engine: Option<EngineKind>,
    },
    /// Go back to the revision that the last update replaced
    Rollback {
        id: String,
        /// mlx or llama [default: mlx on Apple Silicon, else llama]
        #[arg(long)]
        engine: Option<EngineKind>,
    },
    /// Copy in a GGUF file, or convert a safetensors folder
    Import {
        path: PathBuf,
        /// The id to give it [default: from its name]
        #[arg(long)]
        id: Option<String>,
        /// mlx or llama [default: mlx on Apple Silicon, else llama]
        #[arg(long)]
        engine: Option<EngineKind>,
        /// q4, q8, f16 or f32 [default: q4]
        #[arg(long)]
        precision: Option<Precision>,
    },
    /// Make a smaller model from a larger one, with calibration
    Quantize(Quantize),
    /// Make an installed model the one that answers when none is named
    Use {
        id: String,
        /// Also make mlx or llama the engine that is used when none is named
        #[arg(long)]
        engine: Option<EngineKind>,
    },
    /// Check a model's files against their SHA-256
    Verify {
        /// [default: every installed model]
        id: Option<String>,
    },
    /// Delete a model's files
    Remove {
        id: String,
        /// Only those of the revision that is kept for a rollback
        #[arg(long)]
        earlier: bool,
    },
}

#[derive(Debug, Subcommand)]
pub enum Vault {
    /// Set a new passphrase, read from the terminal or else from standard input
    Passphrase,
    /// Write all documents, chats and settings to one encrypted file
    Backup { file: PathBuf },
    /// Fill an empty data folder from a backup, or mend a damaged vault with one
    Restore { file: PathBuf },
    /// Show the recovery code, until you have said that it is saved
    RecoveryCode {
        /// Say that it is saved; it can't be shown again
        #[arg(long)]
        saved: bool,
        /// Make a new code, which ends the old one
        #[arg(long, conflicts_with = "saved")]
        new: bool,
    },
    /// Encrypt the vault under a new master key, which no earlier code or backup gives
    Rekey,
    /// Read the whole vault, and say whether it is damaged
    Check,
    /// Move a damaged vault aside, so that the next command makes a new one
    StartOver,
}

#[derive(Debug, Subcommand)]
pub enum Network {
    /// List every connection, the latest first
    List,
    /// Refuse all connections, in every Carrel that uses this data folder
    Offline,
    /// Allow downloads again, and chats that are set to use your server
    Online,
}

#[derive(Debug, Subcommand)]
pub enum Cache {
    /// Show the cache's size and quota
    Show,
    /// Set the most disk space that the cache may take
    Quota {
        /// Such as 500M or 5G; 0 keeps no snapshots
        #[arg(value_parser = size)]
        size: u64,
    },
    /// Delete all snapshots; chats and documents stay
    Clear,
}

#[derive(Debug, clap::Args)]
pub struct Quantize {
    /// An id, a GGUF file or a safetensors folder
    pub source: String,
    /// How many bits most weights get: 2, 3, 4 or 8
    #[arg(long, default_value_t = 4)]
    pub bits: u8,
    /// The id to give it [default: the source's, with the bits]
    #[arg(long)]
    pub id: Option<String>,
    /// Calibrate with this document. It shapes the weights, which are not encrypted [default: a built-in text]
    #[arg(long, value_name = "FILE")]
    pub calibration: Option<PathBuf>,
    /// Round all weights with the same care, which is quicker and worse
    #[arg(long, conflicts_with = "calibration")]
    pub no_calibration: bool,
    /// Use --calibration without asking
    #[arg(long, requires = "calibration")]
    pub yes: bool,
}
