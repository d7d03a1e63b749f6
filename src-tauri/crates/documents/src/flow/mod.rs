//! Formats with no fixed pages. Each reader fills an [`Outline`], which is then cut into sections.

mod archive;
mod binary;
mod block;
mod captions;
mod chart;
mod compound;
mod csv;
mod doc;
mod docx;
mod email;
mod embedded;
mod epub;
mod fields;
mod html;
mod inline_parts;
mod layers;
mod look;
mod markdown;
mod math;
mod msg;
mod number_format;
mod numbering;
mod odf;
mod office_art;
mod outline;
mod pictures;
mod ppt;
mod pptx;
mod rtf;
mod sections;
mod sheet;
mod table;
mod text;
mod theme;
mod typed_table;
mod xls;
mod xlsx;
mod xml;

use archive::Archive;
pub(crate) use archive::packaged_format;
pub(crate) use captions::are_captions;
use compound::Compound;
pub(crate) use compound::compound_format;
use outline::Outline;

use crate::{DocumentError, Format, Page, allowance::Allowance, encoding, extract::Reading};

type Result<T> = std::result::Result<T, DocumentError>;

pub(crate) fn read(bytes: &[u8], format: Format, reading: &mut Reading) -> Result<Vec<Page>> {
    let mut outline = Outline::new(Allowance::of_text(bytes));
    // These are text from end to end, so their size tells at once.
    if matches!(format, Format::Text | Format::Code | Format::Csv) {
        outline.allowance().clone().spend(bytes.len())?;
    }
    let archive = || Archive::open(bytes, format);
    let mut decode = || encoding::read(bytes, reading).map(|decoded| text::plain(&decoded));
    let compound = || Compound::open(bytes, format);
    match format {
        Format::Text => text::read(&decode()?, &mut outline),
        Format::Code => text::read_code(&decode()?, &mut outline),
        Format::Markdown => markdown::read(&decode()?, &mut outline, reading),
        Format::Csv => csv::read(&decode()?, &mut outline),
        Format::Html => html::read(&decode()?, &mut outline, reading),
        Format::Captions => captions::read(&decode()?, &mut outline),
        Format::Email => email::read(bytes, &mut outline, reading)?,
        Format::Rtf => rtf::read(bytes, &mut outline, reading)?,
        Format::Xls => xls::read(bytes, &mut outline, reading)?,
        Format::Msg => msg::read(&mut compound()?, &mut outline, reading)?,
        Format::Doc => doc::read(&mut compound()?, &mut outline, reading)?,
        Format::Ppt => ppt::read(&mut compound()?, &mut outline, reading)?,
        Format::Docx => docx::read(&mut archive()?, &mut outline, reading)?,
        Format::Pptx => pptx::read(&mut archive()?, &mut outline, reading)?,
        Format::Xlsx => xlsx::read(&mut archive()?, &mut outline, reading)?,
        Format::Odt => odf::read_text(&mut archive()?, &mut outline, reading)?,
        Format::Odp => odf::read_slides(&mut archive()?, &mut outline, reading)?,
        Format::Epub => epub::read(&mut archive()?, &mut outline, reading)?,
        Format::Ods => odf::read_sheets(&mut archive()?, &mut outline, reading)?,
        Format::Pdf
        | Format::Png
        | Format::Jpeg
        | Format::Tiff
        | Format::Webp
        | Format::Bmp
        | Format::Gif
        | Format::Heic => {
            return Err(DocumentError::Unsupported);
        }
    }
    outline.report(reading);
    sections::cut(outline.finish()?)
}

#[cfg(test)]
mod binary_fixtures;
#[cfg(test)]
mod email_tests;
#[cfg(test)]
mod embedded_tests;
#[cfg(test)]
mod packaged_tests;
#[cfg(test)]
mod random_tests;
#[cfg(test)]
mod structure_tests;
#[cfg(test)]
mod tests;
