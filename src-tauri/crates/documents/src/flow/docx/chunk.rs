//! A file of another format that Word shows as a part of the document. Report writers and mail
//! merges make these, and Word converts them only when it saves.

use std::{collections::HashMap, mem};

use mail_parser::{MessageParser, MimeHeaders, PartType};

use super::walk::Walk;
use crate::{
    DocumentError, Format, Limit, encoding,
    extract::Reading,
    flow::{Result, archive::Archive, html, outline::Outline, rtf, text, xml::Element},
};

/// How deep documents may be parts of each other.
const DEEPEST: usize = 3;

impl Walk<'_, '_, '_, '_> {
    pub fn chunk(&mut self, element: &Element) {
        self.end_paragraph();
        let path = self.part.path(element.relation()).unwrap_or_default();
        let outer_tables = self.outline.open_tables();
        let outcome = self.embedded.archive.bytes(path).and_then(|file| {
            read(&file, path, self.outline, self.embedded.reading, self.depth + 1)
        });
        while self.outline.open_tables() > outer_tables {
            self.outline.end_table();
        }
        self.outline.end();
        if outcome.is_err() {
            self.outline.unread();
            self.embedded.reading.warn("Part of this document is embedded in another format and was not read. Open it in Word, save it again and add that.");
        }
    }
}

fn read(
    file: &[u8],
    path: &str,
    outline: &mut Outline,
    reading: &mut Reading,
    depth: usize,
) -> Result<()> {
    Limit::AttachmentNesting.check(depth <= DEEPEST)?;
    let decoded = || encoding::decode(file).map(|(decoded, _)| text::plain(&decoded));
    match Format::detect(file, path)? {
        Format::Docx => {
            super::read_nested(&mut Archive::open(file, Format::Docx)?, outline, reading, depth)?;
        }
        Format::Rtf => rtf::read(file, outline, reading)?,
        Format::Html => html::read(&decoded()?, outline, reading),
        Format::Email => web_archive(file, outline, reading)?,
        // The OpenXML SDK calls every chunk "afchunk.dat" or ".bin".
        Format::Text => match decoded()? {
            text if text.trim_start().starts_with('<') => html::read(&text, outline, reading),
            text if text.get(..13).is_some_and(|it| it.eq_ignore_ascii_case("mime-version:")) => {
                web_archive(file, outline, reading)?;
            }
            text => text::read(&text, outline),
        },
        _ => return Err(DocumentError::Unsupported),
    }
    Ok(())
}

/// A page with its pictures, in the format of an e-mail.
fn web_archive(file: &[u8], outline: &mut Outline, reading: &mut Reading) -> Result<()> {
    let archive = MessageParser::default().parse(file.trim_ascii_start());
    let parts = archive.map(|archive| archive.parts).unwrap_or_default();
    let page = parts.iter().find_map(|part| match &part.body {
        PartType::Html(page) => Some(page),
        _ => None,
    });
    let name = |address: &str| address.rsplit(['/', ':']).next().unwrap_or_default().to_owned();
    let named = parts.iter().filter_map(|part| {
        Some((name(part.content_location().or(part.content_id())?), part.contents()))
    });
    let mut files: HashMap<_, _> = named.collect();
    let mut fetch = |link: &str| Some(mem::take(files.get_mut(&name(link))?).to_vec());
    html::read_linked(page.ok_or(DocumentError::Unsupported)?, &mut fetch, outline, reading);
    Ok(())
}
