//! Why a file could not be read. No message quotes the file or a parser.

use serde::{Deserialize, Serialize};

use crate::{Format, Limit};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum DocumentError {
    #[error("This PDF is locked. Enter its password to open it.")]
    PasswordNeeded,
    #[error("That password is wrong for this PDF. Check it and try again.")]
    WrongPassword,
    #[error(
        "This file is encrypted in a way that Carrel can't open. \
         Save an unprotected copy and add that."
    )]
    Protected,
    #[error("This file is empty. Download or copy it again.")]
    Empty,
    #[error("This file is truncated: its end is missing. Download or copy it again.")]
    Truncated,
    #[error(
        "This {} file is damaged. Get a new copy, or open it in its own program and save it again.",
        .0.title()
    )]
    Damaged(Format),
    #[error(
        "This file is named as {} but holds something else, perhaps from a failed download. \
         Get a new copy.",
        .0.title()
    )]
    Misnamed(Format),
    #[error(
        "This e-mail has no headers that can be read. A text editor may have changed its encoding \
         or its line ends. Save it again from your mail program."
    )]
    NoMailHeaders,
    #[error("This is not a supported format. Save it as PDF, DOCX or plain text and add that.")]
    Unsupported,
    #[error(
        "This file holds NUL characters, so it is damaged, is not text, or is in UTF-32 or in \
         UTF-16 with no byte-order mark. Save it again from its own program, as UTF-8."
    )]
    NulInText,
    #[error("This TIFF's compression or colours are not supported. Save it as a PDF and add that.")]
    UnsupportedTiff,
    #[error(
        "Reading HEIC photos takes libheif and its HEVC decoder, which are not installed. Install \
         them (on Debian or Ubuntu: sudo apt install libheif1, and libheif-plugin-libde265 where \
         that exists), or save the photo as a JPEG."
    )]
    NoHeicDecoder,
    #[error(
        "This file is in the format of Microsoft Office 95 or earlier, which is not supported. \
         Save it as DOCX, XLSX, PPTX or PDF and add that."
    )]
    OldOffice,
    #[error("This file {0}.")]
    PastLimit(Limit),
    #[error("This document has no image of page {0}.")]
    NoSuchPage(u32),
    #[error(
        "Reading this file timed out: it made no progress for {seconds} seconds. \
         It may be damaged. Print it to a new PDF and add that."
    )]
    TimedOut { seconds: u64 },
    /// Holds how the worker ended, as a phrase.
    #[error(
        "The worker that was reading this file {0}. \
         Try again; if it happens again, print the file to a new PDF and add that."
    )]
    WorkerEnded(String),
    #[error("{0}.")]
    WorkerMissing(String),
}

impl From<DocumentError> for carrel_error::Error {
    fn from(error: DocumentError) -> Self {
        match error {
            DocumentError::PasswordNeeded | DocumentError::WrongPassword => {
                Self::new(carrel_error::ErrorCode::PasswordNeeded, error)
            }
            _ => Self::failed(error),
        }
    }
}
