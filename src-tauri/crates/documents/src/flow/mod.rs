//! Formats with no fixed pages. Each reader fills an [`Outline`], which is then cut into sections.

mod archive;
mod csv;
mod docx;
mod email;
mod epub;
mod html;
mod markdown;
mod number_format;
mod numbering;
mod odt;
mod outline;
mod pptx;
mod rtf;
mod sections;
mod text;
mod xlsx;
mod xml;

use archive::Archive;
pub(crate) use archive::packaged_format;
use outline::Outline;

use crate::{DocumentError, Format, Page, Source, encoding, extract::Reading};

type Result<T> = std::result::Result<T, DocumentError>;

pub(crate) fn read(bytes: &[u8], format: Format, reading: &mut Reading) -> Result<Vec<Page>> {
    let mut outline = Outline::default();
    let archive = || Archive::open(bytes, format);
    let mut decode = |declared| {
        let decoded = encoding::decode(bytes, declared);
        if decoded.lossy {
            reading.warn("Some characters could not be decoded, and are shown as \u{fffd}.");
        }
        decoded.text
    };
    match format {
        Format::Text => text::read(&decode(None), &mut outline),
        Format::Code => text::read_code(&decode(None), &mut outline),
        Format::Markdown => markdown::read(&decode(None), &mut outline),
        Format::Csv => csv::read(&decode(None), &mut outline),
        Format::Html => html::read(&decode(html::declared_encoding(bytes)), &mut outline),
        Format::Email => email::read(bytes, &mut outline, reading)?,
        Format::Rtf => rtf::read(bytes, &mut outline)?,
        Format::Docx => docx::read(&mut archive()?, &mut outline, reading)?,
        Format::Pptx => pptx::read(&mut archive()?, &mut outline)?,
        Format::Xlsx => xlsx::read(&mut archive()?, &mut outline, reading)?,
        Format::Odt => odt::read(&mut archive()?, &mut outline)?,
        Format::Epub => epub::read(&mut archive()?, &mut outline)?,
        Format::Pdf | Format::Png | Format::Jpeg | Format::Tiff => {
            return Err(DocumentError::Unsupported);
        }
    }
    let pages = sections::cut(outline.finish())?;
    if pages.iter().any(|page| page.source == Source::Unreadable) {
        reading.warn("Pictures in this format are not read. To have them read by OCR, save the file as a PDF and add that.");
    }
    Ok(pages)
}

#[cfg(test)]
mod packaged_tests;
#[cfg(test)]
mod tests;
