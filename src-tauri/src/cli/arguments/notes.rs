//! The flags of `notes`, `timeline` and `--save`.

use std::path::{Path, PathBuf};

use carrel_core::MemoFormat;
use clap::{Args, Subcommand};

use super::{ModelFlags, SetupFlags, values::positive};

#[derive(Debug, Args)]
pub struct Save {
    /// Also write it to a .docx or .md file, with its citations as footnotes
    #[arg(long = "save", value_name = "FILE", value_parser = memo_file)]
    pub file: Option<MemoFile>,
}

#[derive(Debug, Clone)]
pub struct MemoFile {
    pub path: PathBuf,
    pub format: MemoFormat,
}

fn memo_file(path: &str) -> Result<MemoFile, &'static str> {
    let extension = Path::new(path).extension().unwrap_or_default();
    let mut formats = [MemoFormat::Docx, MemoFormat::Markdown].into_iter();
    let format = formats.find(|it| extension.eq_ignore_ascii_case(it.extension()));
    Ok(MemoFile { path: path.into(), format: format.ok_or("its name must end in .docx or .md")? })
}

#[derive(Debug, Args)]
pub struct Timeline {
    #[arg(value_name = "FILE", required_unless_present = "collection")]
    pub files: Vec<PathBuf>,
    /// Take the documents of this collection
    #[arg(long, value_name = "NAME", conflicts_with = "files")]
    pub collection: Option<String>,
    /// Give each event in the document's own words, with no language model
    #[arg(long)]
    pub quotes: bool,
    #[command(flatten)]
    pub save: Save,
    #[command(flatten)]
    pub setup: SetupFlags,
    #[command(flatten)]
    pub model: ModelFlags,
}

/// Whose notes are meant.
#[derive(Debug, Args)]
#[group(required = true, multiple = false)]
pub struct Whose {
    /// Those of this collection
    #[arg(long, value_name = "NAME")]
    pub collection: Option<String>,
    /// Those of this chat, or of the collection that it is about
    #[arg(long, value_name = "ID")]
    pub chat: Option<String>,
}

#[derive(Debug, Args)]
pub struct NoteFlags {
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
    /// Statements, which are checked against the documents
    #[arg(long, value_name = "TEXT")]
    pub text: Option<String>,
    /// A remark of your own, which is not checked
    #[arg(long, value_name = "TEXT")]
    pub comment: Option<String>,
}

#[derive(Debug, Subcommand)]
pub enum Notes {
    /// List notes in their order
    List {
        #[command(flatten)]
        whose: Whose,
    },
    /// Find notes by their words
    Search { query: String },
    /// Keep a chat's last reply as a note
    Keep { chat: String },
    /// Write a note
    Add {
        #[command(flatten)]
        whose: Whose,
        #[command(flatten)]
        note: NoteFlags,
    },
    /// Change a note, or its place
    Edit {
        id: i64,
        #[command(flatten)]
        note: NoteFlags,
        /// Make it the Nth, counted from 1
        #[arg(long, value_name = "N", value_parser = positive())]
        place: Option<usize>,
    },
    /// Write all notes to a .docx or .md file, with their citations as footnotes
    Export {
        #[arg(value_parser = memo_file)]
        file: MemoFile,
        #[command(flatten)]
        whose: Whose,
    },
    /// Delete a note for good
    Delete { id: i64 },
}
