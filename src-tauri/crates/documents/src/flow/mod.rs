//! Formats with no fixed pages. Each reader gives an [`Outline`], which is then cut into sections.

mod csv;
mod markdown;
mod outline;
mod sections;
mod text;

use outline::Outline;

use crate::{DocumentError, Format, Page, encoding, extract::Reading};

pub(crate) fn packaged_format(_: &[u8]) -> Result<Format, DocumentError> {
    Err(DocumentError::Unsupported)
}

pub(crate) fn read(
    bytes: &[u8],
    format: Format,
    reading: &mut Reading,
) -> Result<Vec<Page>, DocumentError> {
    let mut outline = Outline::default();
    let text = encoding::decode(bytes, None).text;
    match format {
        Format::Markdown => markdown::read(&text, &mut outline),
        Format::Csv => csv::read(&text, &mut outline),
        Format::Code => text::read_code(&text, &mut outline),
        Format::Text => text::read(&text, &mut outline),
        _ => return Err(DocumentError::Unsupported),
    }
    sections::cut(outline.finish())
}
