//! The commands and their flags. Scripts rely on these names.

use std::path::PathBuf;

use carrel_core::{EngineKind, Options, Precision, Reading, SummaryLength};
use clap::{
    Args, CommandFactory, Parser, Subcommand, ValueEnum, builder::RangedU64ValueParser,
    error::ErrorKind,
};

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
}

const VARIABLES: &str = "\
Environment:
  CARREL_HOME        The data folder
  CARREL_MODELS      The models folder
  CARREL_PASSPHRASE  Opens or creates the vault, with no prompt and no keychain";

impl Arguments {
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
        #[command(flatten)]
        model: ModelFlags,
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
    /// List, show, rename, export and delete chats
    #[command(subcommand)]
    Chats(Chats),
    /// Add, list and remove the vault's documents
    #[command(subcommand)]
    Docs(Docs),
    /// Group documents by matter or project, and watch folders
    #[command(subcommand)]
    Collections(Collections),
    /// List, download, import, check and remove models
    #[command(subcommand)]
    Models(Models),
    /// Look after the vault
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
        #[command(flatten)]
        model: ModelFlags,
    },
    /// Show memory, heat and battery
    Status,
}

#[derive(Debug, Args)]
pub struct Ask {
    pub question: String,
    /// A document to ask about; may be repeated
    #[arg(long = "doc", value_name = "FILE")]
    pub documents: Vec<PathBuf>,
    /// Ask about whatever this collection holds; the chat remembers this
    #[arg(long, value_name = "NAME", conflicts_with = "documents")]
    pub collection: Option<String>,
    /// Go on with this chat
    #[arg(long, value_name = "ID")]
    pub chat: Option<String>,
    /// How much of the documents the model reads
    #[arg(long, value_enum, default_value_t = Read::Auto)]
    pub read: Read,
    /// Let the model think before it answers, if it can; the chat remembers this
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub think: Option<bool>,
    /// Ask the model even if the question names something that the documents don't
    #[arg(long)]
    pub anyway: bool,
    /// Print the documents' text that the model was given
    #[arg(long)]
    pub show_given: bool,
    #[command(flatten)]
    pub model: ModelFlags,
}

#[derive(Debug, Args)]
pub struct Table {
    /// A question to ask of each document; may be repeated
    #[arg(long = "column", value_name = "QUESTION", required = true, num_args = 1..)]
    pub questions: Vec<String>,
    /// A document, or a folder of them; may be repeated
    #[arg(long = "doc", value_name = "FILE", required_unless_present = "collection", num_args = 1..)]
    pub documents: Vec<PathBuf>,
    /// Take the documents of this collection
    #[arg(long, value_name = "NAME", conflicts_with = "documents")]
    pub collection: Option<String>,
    /// Print the table as CSV
    #[arg(long, conflicts_with = "json")]
    pub csv: bool,
    #[command(flatten)]
    pub model: ModelFlags,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
pub enum Length {
    /// One paragraph
    Brief,
    /// Up to five paragraphs
    Standard,
    /// A paragraph for each stretch of pages
    Sections,
}

impl From<Length> for SummaryLength {
    fn from(length: Length) -> Self {
        match length {
            Length::Brief => Self::Brief,
            Length::Standard => Self::Standard,
            Length::Sections => Self::Sections,
        }
    }
}

#[derive(Debug, Clone, Copy, ValueEnum)]
pub enum Read {
    /// All of them when that is quick, else the best passages
    Auto,
    /// All of them, if they fit the model's context
    Whole,
    /// The best passages
    Passages,
}

impl From<Read> for Reading {
    fn from(read: Read) -> Self {
        match read {
            Read::Auto => Self::Auto,
            Read::Whole => Self::Whole,
            Read::Passages => Self::Passages,
        }
    }
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Model")]
pub struct ModelFlags {
    /// A catalog id, a GGUF file or a model folder
    #[arg(long)]
    model: Option<String>,
    /// mlx or llama [default: mlx on Apple Silicon, else llama]
    #[arg(long)]
    engine: Option<EngineKind>,
    /// 0 is greedy, with no penalties [default: the model's own]
    #[arg(long, value_parser = temperature)]
    temperature: Option<f32>,
    /// The most tokens to write
    #[arg(long, value_name = "N", value_parser = positive())]
    max_tokens: Option<usize>,
    /// Don't speed up quotes by drafting them from the document
    #[arg(long)]
    no_draft: bool,
}

impl From<ModelFlags> for Options {
    fn from(ModelFlags { model, engine, temperature, max_tokens, no_draft }: ModelFlags) -> Self {
        Self { model, engine, temperature, max_tokens, no_draft }
    }
}

#[derive(Debug, Subcommand)]
pub enum Chats {
    /// List chats, the latest first
    List,
    /// Print a chat's messages
    Show { id: String },
    /// Print a chat as Markdown, with its quotes and pages
    Export { id: String },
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
    /// Remove a document for good; the file that it came from is not touched
    Remove {
        /// Its id, or its file name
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
    /// Keep a collection in step with a folder while the window is open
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
    /// Make an installed model the one that answers when none is named
    Use { id: String },
    /// Check a model's files against their SHA-256
    Verify {
        /// [default: every installed model]
        id: Option<String>,
    },
    /// Delete a model's files
    Remove { id: String },
}

#[derive(Debug, Subcommand)]
pub enum Vault {
    /// Set a new passphrase, read from the terminal or else from standard input
    Passphrase,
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

fn size(text: &str) -> Result<u64, &'static str> {
    let upper = text.to_ascii_uppercase();
    let amount = upper.trim_end_matches('B');
    let units = [('K', 1e3), ('M', 1e6), ('G', 1e9), ('T', 1e12)];
    let (number, unit) = units
        .into_iter()
        .find_map(|(letter, unit)| Some((amount.strip_suffix(letter)?, unit)))
        .unwrap_or((amount, 1.0));
    let number = number.trim().parse::<f64>().ok().filter(|number| (0.0..1e15).contains(number));
    number.map(|number| (number * unit) as u64).ok_or("give a size such as 500M or 5G")
}

fn positive() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..)
}

fn temperature(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|value| (0.0..=5.0).contains(value)).ok_or("give a number from 0 to 5")
}
