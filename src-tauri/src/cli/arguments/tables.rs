//! The commands and flags for review tables and checklists.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::{ModelFlags, SetupFlags, values::positive};

#[derive(Debug, Args)]
pub struct Table {
    /// A question to ask of each document; may be repeated
    #[arg(long = "column", value_name = "QUESTION", required_unless_present = "checklist", num_args = 1..)]
    pub questions: Vec<String>,
    /// Take the columns of this checklist: its name, or a .toml file
    #[arg(long, value_name = "NAME")]
    pub checklist: Option<String>,
    /// A document, or a folder of them; may be repeated
    #[arg(long = "doc", value_name = "FILE", required_unless_present = "collection", num_args = 1..)]
    pub documents: Vec<PathBuf>,
    /// Take the documents of this collection
    #[arg(long, value_name = "NAME", conflicts_with = "documents")]
    pub collection: Option<String>,
    /// Give a row to each document that joins the collection later
    #[arg(long, requires = "collection")]
    pub follow: bool,
    /// What to call the table
    #[arg(long)]
    pub name: Option<String>,
    #[command(flatten)]
    pub output: TableOutput,
    #[command(flatten)]
    pub setup: SetupFlags,
    #[command(flatten)]
    pub model: ModelFlags,
}

#[derive(Debug, Args)]
pub struct TableOutput {
    /// Print the table as CSV
    #[arg(long, conflicts_with = "json")]
    pub csv: bool,
    /// Also save it as an Excel workbook
    #[arg(long, value_name = "FILE")]
    pub xlsx: Option<PathBuf>,
}

#[derive(Debug, Subcommand)]
pub enum Tables {
    /// List tables, the latest first
    List,
    /// Print a table as far as it is filled
    Show {
        id: String,
        #[command(flatten)]
        output: TableOutput,
    },
    /// Answer the cells that are still open, and print the table
    Continue {
        id: String,
        #[command(flatten)]
        output: TableOutput,
        #[command(flatten)]
        setup: SetupFlags,
        #[command(flatten)]
        model: ModelFlags,
    },
    /// Print one cell, or correct, confirm or comment on it
    Cell {
        id: String,
        /// Counted from 1
        #[arg(value_parser = positive())]
        row: usize,
        /// Counted from 1
        #[arg(value_parser = positive())]
        column: usize,
        #[command(flatten)]
        change: CellChange,
    },
    /// Give a table a name
    Rename { id: String, name: String },
    /// Delete a table and its answers. Its documents stay
    Delete { id: String },
}

#[derive(Debug, Args)]
pub struct CellChange {
    /// Put this value in the answer's place
    #[arg(long, value_name = "VALUE", group = "decision", allow_hyphen_values = true)]
    pub set: Option<String>,
    /// Say that the document has no answer
    #[arg(long, group = "decision")]
    pub not_found: bool,
    /// Say that the answer is right
    #[arg(long, group = "decision")]
    pub confirm: bool,
    /// Take a correction or a confirmation back
    #[arg(long, group = "decision")]
    pub undo: bool,
    /// Open it, for `tables continue` to answer from more of the document
    #[arg(long, group = "decision")]
    pub retry: bool,
    /// An empty one removes the comment
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub comment: Option<String>,
}

#[derive(Debug, Subcommand)]
pub enum Checklists {
    /// List your own, and those that come with Carrel
    List,
    /// Print one as a file to edit or to share
    Show { name: String },
    /// Save a table's columns under a name
    Save {
        name: String,
        /// The table's id
        table: String,
    },
    /// Add one from a file
    Add { file: PathBuf },
    /// Delete one of your own
    Delete { name: String },
}
