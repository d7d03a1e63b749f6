//! What crosses the pipe. A worker serves one request, whose bytes are the file.

use serde::{Deserialize, Serialize};

use crate::{DocumentError, Format, Page, Progress};

#[derive(Serialize, Deserialize)]
pub(crate) enum Request {
    Extract {
        file_name: String,
        password: Option<String>,
    },
    Render {
        password: Option<String>,
        page: u32,
        width: u32,
    },
    HasOcr,
    /// Tries the sandbox.
    CanList(std::path::PathBuf),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Reply {
    Progress(Progress),
    /// The frame's bytes are its structure, by postcard, and then its layout.
    Page(Page),
    Extracted {
        format: Format,
        warnings: Vec<String>,
        lacked_ocr: bool,
    },
    /// Answers `HasOcr` and `CanList`.
    Can(bool),
    /// The frame's bytes are a PNG.
    Rendered,
    Failed(DocumentError),
}
