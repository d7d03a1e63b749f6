//! Documents, their pages, and search results.

use std::ops::Range;

use carrel_compare::Difference;
use carrel_search::SearchTimes;
use carrel_text::{Citation, Heading};
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Document {
    pub id: String,
    /// The file's name, without its folder. Each chat, table and collection has its own for it.
    pub file: String,
    /// In the list of all documents: what else the same content was added as.
    pub other_names: Vec<String>,
    /// In lower case, such as `pdf`, `markdown` or `text`.
    pub format: String,
    /// In English, such as `German`.
    pub language: String,
    pub pages: u32,
    /// What one of those is called: `page`, `slide`, or `section` where the file numbers none.
    pub page_noun: String,
    /// How often it has been read again from its original.
    pub reading: u32,
    /// How many pages gave text, by OCR or not.
    pub pages_read: u32,
    /// Pages whose text was recognized from a picture.
    pub ocr: Vec<u32>,
    pub blank: Vec<u32>,
    /// Pages that show something, but gave no text.
    pub unreadable: Vec<u32>,
    /// Pages that gave text, and show more that could not be read.
    pub partial: Vec<u32>,
    /// What the parser had to say when the file was added.
    pub warnings: Vec<String>,
    pub bytes: u64,
    /// Seconds since the Unix epoch.
    pub added_at: i64,
    /// The id of the document that its watched file held before.
    pub earlier: Option<String>,
}

/// What removing a document takes it out of.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Removal {
    /// The titles of the tables that lose a row, with its answers.
    pub tables: Vec<String>,
    pub collections: Vec<String>,
    /// All of that, in sentences.
    pub losses: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Hit {
    /// The document's id.
    pub document: String,
    pub file: String,
    pub page: u32,
    /// As a citation has them.
    pub place: String,
    pub bytes: Range<usize>,
    /// The heading that it stands under.
    pub heading: Option<String>,
    /// The header of the table whose rows it starts with.
    pub header: Option<String>,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Hits {
    /// Best first.
    pub hits: Vec<Hit>,
    pub times: SearchTimes,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Overview {
    /// The name of the checklist whose signs it has, if any.
    pub kind: Option<String>,
    pub outline: Vec<Heading>,
    pub key_sentences: Vec<Citation>,
    /// Some to start with.
    pub questions: Vec<String>,
}

/// What differs between two versions of a document.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Comparison {
    pub changes: Vec<Difference>,
    /// How many there are of each kind, in a sentence.
    pub tally: String,
    /// What a reader should know before relying on it.
    pub notes: Vec<String>,
}

/// A file's text, read without adding it to the vault.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Extracted {
    pub pages: Vec<ExtractedPage>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ExtractedPage {
    pub page: u32,
    /// The printed page number where it differs, or the slide, sheet or heading.
    pub label: Option<String>,
    pub text: String,
    pub source: carrel_documents::Source,
    /// It gave text, and shows more that could not be read.
    pub partial: bool,
}
