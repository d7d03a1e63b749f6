//! How much one file may ask of the machine.

use std::{fmt, time::Duration};

use serde::{Deserialize, Serialize};

use crate::DocumentError;

/// Below the billion bytes that SQLite allows in one value: the vault keeps the original.
pub const MAX_FILE_BYTES: u64 = 900_000_000;
pub(crate) const MAX_PAGES: usize = 20_000;
/// On one page of a PDF, where each is held with its place. A dense page has ten thousand.
pub(crate) const MAX_PAGE_GLYPHS: usize = 1_000_000;
pub(crate) const MAX_PIXELS: u64 = 200_000_000;
pub(crate) const MAX_NESTING: usize = 256;
pub(crate) const MAX_ATTACHMENT_NESTING: usize = 8;
pub(crate) const MAX_MEMORY_BYTES: u64 = 4_000_000_000;

/// A file may give `least` bytes and `times` its own size, but never more than `most`.
#[derive(Debug)]
pub(crate) struct Growth {
    pub least: u64,
    pub times: u64,
    pub most: u64,
    pub past_times: Limit,
    pub past_most: Limit,
}

/// A real workbook's text is seldom ten times its size, however often its values recur.
pub(crate) const TEXT: Growth = Growth {
    least: 5_000_000,
    times: 100,
    most: 200_000_000,
    past_times: Limit::TextGrowth,
    past_most: Limit::TextSize,
};

/// Real XML packs to between a fifth and a fiftieth, and one letter repeated to a thousandth.
pub(crate) const UNPACKED: Growth = Growth {
    least: 25_000_000,
    times: 200,
    most: 1_000_000_000,
    past_times: Limit::UnpackedGrowth,
    past_most: Limit::UnpackedSize,
};

/// The time that the worker may take over one page, and over opening a small file.
pub(crate) const DEADLINE: Duration = Duration::from_secs(30);
/// OCR of a page may take this many deadlines.
pub(crate) const OCR_DEADLINES: u32 = 6;
/// A file is given one more deadline for each so many bytes.
pub(crate) const BYTES_PER_DEADLINE: usize = 20_000_000;

/// A limit that a file went past.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    FileSize,
    Pages,
    TextSize,
    TextGrowth,
    PageText,
    UnpackedSize,
    UnpackedGrowth,
    ImageSize,
    Nesting,
    AttachmentNesting,
    Memory,
}

impl Limit {
    pub(crate) fn check(self, within: bool) -> Result<(), DocumentError> {
        if within { Ok(()) } else { Err(DocumentError::PastLimit(self)) }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MILLION: u64 = 1_000_000;
        const SPLIT: &str = "Split it into smaller files";
        const REPEATS: &str =
            "because it repeats its content. Remove what is repeated, or save it as text or CSV";
        match self {
            Self::FileSize => {
                write!(f, "is larger than the limit of {} MB. {SPLIT}", MAX_FILE_BYTES / MILLION)
            }
            Self::Pages => write!(f, "is longer than the limit of {MAX_PAGES} pages. {SPLIT}"),
            Self::TextSize => {
                write!(
                    f,
                    "holds more than the limit of {} MB of text. {SPLIT}",
                    TEXT.most / MILLION
                )
            }
            Self::TextGrowth => {
                let limit = TEXT.times;
                write!(f, "gives more text than the limit of {limit} times its size, {REPEATS}")
            }
            Self::PageText => write!(
                f,
                "has more than the limit of {MAX_PAGE_GLYPHS} characters on one page. \
                 Save it on smaller pages"
            ),
            Self::UnpackedGrowth => {
                let limit = UNPACKED.times;
                write!(f, "unpacks to more than the limit of {limit} times its size, {REPEATS}")
            }
            Self::UnpackedSize => {
                let limit = UNPACKED.most / MILLION;
                write!(f, "unpacks to more than the limit of {limit} MB. {SPLIT}")
            }
            Self::ImageSize => {
                let limit = MAX_PIXELS / MILLION;
                write!(f, "has more than the limit of {limit} megapixels. Save a smaller copy")
            }
            Self::Nesting => {
                write!(
                    f,
                    "is nested deeper than the limit of {MAX_NESTING} levels. Save it as a PDF"
                )
            }
            Self::AttachmentNesting => write!(
                f,
                "has attachments nested deeper than the limit of {MAX_ATTACHMENT_NESTING} levels. \
                 Save them as files of their own"
            ),
            Self::Memory => {
                let limit = MAX_MEMORY_BYTES / MILLION;
                write!(f, "needs more than the limit of {limit} MB of memory to read. {SPLIT}")
            }
        }
    }
}
