//! The commands and their flags. Scripts rely on these names.

mod flags;
mod notes;
mod subcommands;
mod tables;
mod values;

use std::path::PathBuf;

use clap::{CommandFactory, Parser, Subcommand, error::ErrorKind};
use clap_complete::Shell;
pub use flags::{Ask, ModelFlags, SetupFlags};
pub use notes::*;
pub use subcommands::*;
pub use tables::*;
use values::{Length, Speed, positive};

/// Private chat with your own documents. With no command, opens the window.
#[derive(Debug, Parser)]
#[command(version, subcommand_precedence_over_arg = true, after_help = VARIABLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// Files or folders to open in the window
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long, global = true)]
    pub json: bool,
    /// How to weigh speed against heat and noise [default: as set in the window, else balanced]
    #[arg(long, global = true, value_enum)]
    pub speed: Option<Speed>,
}

const VARIABLES: &str = "\
Environment:
  CARREL_HOME        The data folder
  CARREL_MODELS      The models folder
  CARREL_PASSPHRASE  Opens or creates the vault, with no prompt and no keychain
  CARREL_API_TOKEN   The token for `serve`
  CARREL_SERVER_KEY  The key to keep for the server that --server names
  CARREL_GPU         `off` keeps llama.cpp on the processor";

impl Arguments {
    pub fn completions(shell: Shell) -> String {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Self::command(), "carrel", &mut script);
        String::from_utf8_lossy(&script).into_owned()
    }

    /// Ends the process with status 2 on wrong usage.
    pub fn from_command_line() -> Self {
        let arguments = Self::parse();
        // A mistyped command would otherwise open the window.
        let stray =
            arguments.files.iter().find(|file| arguments.command.is_some() || !file.exists());
        if let Some(stray) = stray {
            let message = format!("'{}' is neither a command nor a file to open", stray.display());
            Self::command().error(ErrorKind::InvalidSubcommand, message).exit();
        }
        arguments
    }
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Summarize documents, with page citations
    Summarize {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        #[arg(long, value_enum, default_value_t = Length::Standard)]
        length: Length,
        /// A subject to dwell on
        #[arg(long, value_name = "TEXT")]
        focus: Option<String>,
        /// The checklist that gives the key facts, or "other" for none [default: told from the text]
        #[arg(long, value_name = "NAME")]
        kind: Option<String>,
        #[command(flatten)]
        save: Save,
        #[command(flatten)]
        setup: SetupFlags,
        #[command(flatten)]
        model: ModelFlags,
    },
    /// List the dated events of documents in order, with page citations
    Timeline(Timeline),
    /// List what differs between two versions of a document, with no language model
    Compare {
        old: PathBuf,
        new: PathBuf,
        #[command(flatten)]
        save: Save,
    },
    /// Print a document's headings and key sentences, with no language model
    Outline { file: PathBuf },
    /// Ask a question about documents, or go on with a chat
    Ask(Ask),
    /// Ask the same questions of each of many documents
    Table(Table),
    /// Check each sentence of a text against documents, with no language model
    Check {
        text: String,
        /// A document to check against; may be repeated
        #[arg(long = "doc", value_name = "FILE", required = true)]
        documents: Vec<PathBuf>,
    },
    /// Find passages, in some documents or in the whole vault
    Search {
        query: String,
        /// Search only this document; may be repeated
        #[arg(long = "doc", value_name = "FILE")]
        documents: Vec<PathBuf>,
        /// Search only this collection
        #[arg(long, value_name = "NAME", conflicts_with = "documents")]
        collection: Option<String>,
        /// The most passages to list
        #[arg(long, default_value_t = 10, value_name = "N", value_parser = positive())]
        limit: usize,
        /// Go by keywords alone, and download nothing
        #[arg(long)]
        keywords: bool,
    },
    /// Print a document's text, page by page, without storing it
    Extract {
        file: PathBuf,
        /// Read a locked PDF's password from standard input
        #[arg(long)]
        password_stdin: bool,
    },
    /// Continue raw text, with no chat template
    Complete {
        #[arg(allow_hyphen_values = true)]
        prompt: String,
        #[command(flatten)]
        model: ModelFlags,
    },
    /// List, search, show, export and change chats
    #[command(subcommand)]
    Chats(Chats),
    /// List, show, finish, correct and delete review tables
    #[command(subcommand)]
    Tables(Tables),
    /// List, save and share sets of columns for review tables
    #[command(subcommand)]
    Checklists(Checklists),
    /// Keep, list, change and export notes
    #[command(subcommand)]
    Notes(Notes),
    /// Add, list, rename, save and remove the vault's documents
    #[command(subcommand)]
    Docs(Docs),
    /// Group documents by matter or project, and watch folders
    #[command(subcommand)]
    Collections(Collections),
    /// List, download, import, quantize, check and remove models
    #[command(subcommand)]
    Models(Models),
    /// Back up and restore the vault, and change its passphrase, recovery code and key
    #[command(subcommand)]
    Vault(Vault),
    /// Show, limit or clear the snapshots that spare the model reading again
    #[command(subcommand)]
    Cache(Cache),
    /// Measure a model's speed, memory and snapshots on this machine
    Bench {
        /// The prompt lengths to measure, in tokens
        #[arg(long, value_name = "N,...", value_delimiter = ',', default_value = "512,2048,4096", value_parser = positive())]
        contexts: Vec<usize>,
        /// Take the prompts from this document, and give its perplexity
        #[arg(long, value_name = "FILE")]
        text: Option<PathBuf>,
        /// Keep keys and values at 16 bits
        #[arg(long)]
        exact_kv: bool,
        /// Also measure what checking a draft costs
        #[arg(long)]
        drafts: bool,
        #[command(flatten)]
        model: ModelFlags,
    },
    /// Try the keychain, the vault, the sandbox, OCR, the GPU, the model and a snapshot
    Doctor(ModelFlags),
    /// Show memory, heat and battery
    Status,
    /// Go offline or online, and list the connections that Carrel has made
    #[command(subcommand)]
    Network(Network),
    /// Offer the model to other programs on this computer, by OpenAI's API
    Serve {
        /// 0 is any that is free
        #[arg(long, default_value_t = 7437)]
        port: u16,
        /// Make a new token, which ends the old one
        #[arg(long)]
        new_token: bool,
        #[command(flatten)]
        model: ModelFlags,
    },
    /// Print the script that completes commands in a shell
    Completions { shell: Shell },
}
