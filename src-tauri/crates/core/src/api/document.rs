//! Documents, their pages, and search results.

use serde::Serialize;
use ts_rs::TS;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Document {
    pub id: String,
    /// The file's name, without its folder.
    pub file: String,
    /// In lower case, such as `pdf`, `markdown` or `text`.
    pub format: String,
    pub pages: u32,
    /// Pages that show something, but gave no text.
    pub unreadable: Vec<u32>,
    pub bytes: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Hit {
    /// The document's id.
    pub document: String,
    pub file: String,
    pub page: u32,
    pub text: String,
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

/// A page as the viewer shows it.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum PageView {
    /// A page that has an image. Its size is in points.
    Image { width: f32, height: f32, highlights: Vec<Highlight> },
    /// A page of plain text or Markdown, in three parts around the highlight.
    Text { before: String, highlight: String, after: String },
}

/// A rectangle in fractions of the page as shown, from its top left.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
pub struct Highlight {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

/// A file that the user has handed to the window. The webview gets this in place of its path.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Offer {
    pub id: u32,
    pub file: String,
}
