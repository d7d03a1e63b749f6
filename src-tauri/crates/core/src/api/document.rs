//! Documents, their pages, and search results.

use serde::Serialize;
use ts_rs::TS;

use super::Citation;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Document {
    pub id: String,
    /// The file's name, without its folder.
    pub file: String,
    /// In lower case, such as `pdf`, `markdown` or `text`.
    pub format: String,
    pub pages: u32,
    /// How many pages gave text, by OCR or not.
    pub pages_read: u32,
    /// Pages whose text was recognized from a picture.
    pub ocr: Vec<u32>,
    pub blank: Vec<u32>,
    /// Pages that show something, but gave no text.
    pub unreadable: Vec<u32>,
    /// What the parser had to say when the file was added.
    pub warnings: Vec<String>,
    pub bytes: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Hit {
    /// The document's id.
    pub document: String,
    pub file: String,
    pub page: u32,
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

/// The steps of a search.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct SearchTimes {
    /// Starting the worker and loading the embedder, or waiting for them.
    pub loading_ms: u64,
    pub embedding_ms: u64,
    pub matching_ms: u64,
    /// With loading the reranker, the first time.
    pub reranking_ms: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Overview {
    pub outline: Vec<Heading>,
    pub key_sentences: Vec<Citation>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Heading {
    pub text: String,
    pub page: u32,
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
}
