//! Chats and tables as files that stand on their own, with their quotes, pages and marks.

mod csv;
mod figures;
mod html;
mod markdown;
mod review;
mod sheet;
mod xlsx;

use carrel_error::{Error, Result};
pub(crate) use sheet::Sheet;

use crate::api::{Chat, ExportFormat, Review, TableFormat};

impl ExportFormat {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Markdown => "md",
            Self::Html => "html",
            Self::Json => "json",
        }
    }
}

impl TableFormat {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Csv => "csv",
            Self::Xlsx => "xlsx",
        }
    }
}

pub(crate) fn table(sheet: &Sheet, format: TableFormat) -> Result<Vec<u8>> {
    match format {
        TableFormat::Csv => Ok(sheet.to_csv().into_bytes()),
        TableFormat::Xlsx => xlsx::workbook(sheet).map_err(unfit),
    }
}

pub(crate) fn review(review: &Review, format: TableFormat) -> Result<Vec<u8>> {
    match format {
        TableFormat::Csv => Ok(review.to_csv().into_bytes()),
        TableFormat::Xlsx => review::workbook(review).map_err(unfit),
    }
}

fn unfit(error: rust_xlsxwriter::XlsxError) -> Error {
    Error::failed(format!("This table doesn't fit a workbook. Save it as CSV. ({error})"))
}

pub(crate) fn chat(chat: &Chat, format: ExportFormat) -> Result<String> {
    match format {
        ExportFormat::Markdown => Ok(markdown::chat(chat)),
        ExportFormat::Html => Ok(html::page(chat)),
        ExportFormat::Json => serde_json::to_string(chat).map_err(Error::failed),
    }
}
