//! The properties of a message, a recipient or an attachment. Each long one is a stream.

use std::collections::HashMap;

use encoding_rs::Encoding;

use crate::{
    encoding,
    extract::Reading,
    flow::{
        Result,
        binary::{self, Fields},
        compound::{Compound, OUTLOOK},
    },
};

const NARROW: u16 = 0x001e;
const WIDE: u16 = 0x001f;
const BINARY: u16 = 0x0102;
pub(super) const OBJECT: u16 = 0x000d;

const CODE_PAGE: u16 = 0x3ffd;
const INTERNET_CODE_PAGE: u16 = 0x3fde;

pub(super) struct Properties {
    folder: String,
    /// The values that fit in eight bytes.
    numbers: HashMap<u16, u64>,
    /// Of narrow strings.
    code_page: Option<&'static Encoding>,
}

impl Properties {
    pub fn of_message(compound: &mut Compound) -> Result<Self> {
        let mut message = Self::in_folder(compound, "", None)?;
        let narrow = |encoding: &&'static Encoding| encoding.is_ascii_compatible();
        message.code_page = message
            .encoding(CODE_PAGE)
            .filter(narrow)
            .or(message.encoding(INTERNET_CODE_PAGE).filter(narrow));
        Ok(message)
    }

    pub fn child(&self, compound: &mut Compound, folder: &str) -> Result<Self> {
        Self::in_folder(compound, folder, self.code_page)
    }

    fn in_folder(
        compound: &mut Compound,
        folder: &str,
        code_page: Option<&'static Encoding>,
    ) -> Result<Self> {
        let table = compound.optional(&format!("{folder}/{OUTLOOK}"))?;
        // The header's length depends on what the folder is, so entries are counted from the end.
        let entry =
            |entry: &[u8]| Some((entry.u16_at(2)?, u64::from_le_bytes(*entry.last_chunk()?)));
        let numbers = table.rchunks_exact(16).filter_map(entry).collect();
        Ok(Self { folder: folder.to_owned(), numbers, code_page })
    }

    fn encoding(&self, id: u16) -> Option<&'static Encoding> {
        codepage::to_encoding_no_replacement(self.number(id)?.try_into().ok()?)
    }

    pub fn number(&self, id: u16) -> Option<u32> {
        self.numbers.get(&id).map(|&value| value as u32)
    }

    /// In seconds since 1970. Outlook writes a year past 4000 for no time.
    pub fn time(&self, id: u16) -> Option<i64> {
        const FROM_1601: i64 = 11_644_473_600;
        let seconds = (self.numbers.get(&id)? / 10_000_000).cast_signed() - FROM_1601;
        (1..i64::from(u32::MAX)).contains(&seconds).then_some(seconds)
    }

    pub fn path(&self, id: u16, kind: u16) -> String {
        format!("{}/__substg1.0_{id:04X}{kind:04X}", self.folder)
    }

    pub fn bytes(&self, compound: &mut Compound, id: u16) -> Result<Vec<u8>> {
        compound.optional(&self.path(id, BINARY))
    }

    /// The first of these that has any text, or no text.
    pub fn text(&self, compound: &mut Compound, ids: &[u16]) -> Result<String> {
        for &id in ids {
            let mut text = binary::utf16(&compound.optional(&self.path(id, WIDE))?);
            let narrow = up_to_nul(compound.optional(&self.path(id, NARROW))?);
            if text.is_empty() && !narrow.is_empty() {
                let guess = || Some(encoding::decode(&narrow).ok()?.0.into_owned());
                text = as_stated(&narrow, self.code_page).or_else(guess).unwrap_or_default();
            }
            if !text.trim().is_empty() {
                return Ok(text);
            }
        }
        Ok(String::new())
    }

    /// A body can be stored as bytes too, and the user is told if its encoding was a guess.
    pub fn body(&self, compound: &mut Compound, id: u16, reading: &mut Reading) -> Result<String> {
        for (kind, stated) in
            [(BINARY, self.encoding(INTERNET_CODE_PAGE)), (NARROW, self.code_page)]
        {
            let bytes = up_to_nul(compound.optional(&self.path(id, kind))?);
            if !bytes.is_empty() {
                return as_stated(&bytes, stated)
                    .map_or_else(|| Ok(encoding::read(&bytes, reading)?.into_owned()), Ok);
            }
        }
        self.text(compound, &[id])
    }
}

/// The text, if the bytes fit the code page that is stated for them.
fn as_stated(bytes: &[u8], stated: Option<&'static Encoding>) -> Option<String> {
    Some(stated?.decode_without_bom_handling_and_without_replacement(bytes)?.into_owned())
}

fn up_to_nul(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len()));
    bytes
}

/// The id that this file gives to one of the properties that Outlook knows by a number of its own.
pub(super) fn named(compound: &mut Compound, number: u32) -> Result<Option<u16>> {
    let entries = compound.optional("__nameid_version1.0/__substg1.0_00030102")?;
    let is_it = |entry: &&[u8]| entry.u32_at(0) == Some(number) && entry[4] & 1 == 0;
    Ok(entries.chunks_exact(8).find(is_it).and_then(|entry| Some(entry.u16_at(6)? | 0x8000)))
}
