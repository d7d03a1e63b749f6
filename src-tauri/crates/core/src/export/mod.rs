//! Chats and tables as files that stand on their own, with their quotes, pages and marks.

mod csv;
mod html;
mod markdown;

use carrel_error::{Error, Result};

use crate::api::{Chat, ExportFormat};

impl ExportFormat {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Markdown => "md",
            Self::Html => "html",
            Self::Json => "json",
        }
    }
}

pub(crate) fn chat(chat: &Chat, format: ExportFormat) -> Result<String> {
    match format {
        ExportFormat::Markdown => Ok(markdown::chat(chat)),
        ExportFormat::Html => Ok(html::page(chat)),
        ExportFormat::Json => serde_json::to_string(chat).map_err(Error::failed),
    }
}
