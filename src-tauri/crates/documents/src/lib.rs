//! Bytes to pages of text with positions, and page images.
//!
//! The app holds a [`Reader`]. All parsing happens in a worker process, whose `main` is [`serve`],
//! because a parser can hang, crash or exhaust memory on a file that someone was merely sent.
//!
//! Inside the worker, `pdf` and `picture` find glyphs (by `ocr` where they must) and `print` turns
//! those into reading text. Formats with no fixed pages are read by `flow`. Both give each page its
//! blocks, and ask `shape` about those that the file doesn't state.

mod allowance;
mod encoding;
mod error;
mod extract;
mod flow;
mod format;
mod layout;
mod limits;
mod numerals;
mod ocr;
mod page;
mod pdf;
mod picture;
mod print;
mod protocol;
mod reader;
mod serve;
mod shape;
mod sheets;
mod symbols;

#[cfg(test)]
#[path = "../../../../tests/product/fixtures.rs"]
mod fixtures;
#[cfg(test)]
mod testing;

pub use error::DocumentError;
pub use extract::extract_unguarded;
pub use format::Format;
pub use layout::{Layout, Rect};
pub use limits::{Limit, MAX_FILE_BYTES};
pub use ocr::MISSING_OCR;
pub use page::{Extraction, Page, Progress, Source};
pub use reader::Reader;
pub use serve::serve;

/// Raise it when a file would now give other text or structure: vaults then read theirs again.
pub const READER_VERSION: u32 = 4;

/// The name of the worker's executable.
pub const WORKER: &str = "carrel-documents";
