//! Finds the records that are current. PowerPoint can save by appending, and old slides then stay.

use std::collections::HashMap;

use crate::{
    DocumentError, Format,
    flow::{Result, binary::Fields, office_art::Record},
};

pub(super) const DAMAGED: DocumentError = DocumentError::Damaged(Format::Ppt);
const ENCRYPTED: u32 = 0xf3d1_c4df;
const EDIT: u16 = 0x0ff5;
const DIRECTORY: u16 = 0x1772;
const DOCUMENT: u16 = 0x03e8;

pub(super) struct File<'a> {
    stream: &'a [u8],
    offsets: HashMap<u32, usize>,
    pub document: Record<'a>,
}

impl<'a> File<'a> {
    pub fn new(stream: &'a [u8], current_user: &[u8]) -> Result<Self> {
        if current_user.u32_at(12) == Some(ENCRYPTED) {
            return Err(DocumentError::Protected);
        }
        let edit_at =
            |offset: &usize| Record::at(stream, *offset).is_some_and(|it| it.kind == EDIT);
        let last = current_user.size_at(16).filter(edit_at).or_else(|| last_edit(stream));
        last.and_then(|offset| Self::as_of(stream, offset)).ok_or(DAMAGED)
    }

    fn as_of(stream: &'a [u8], mut offset: usize) -> Option<Self> {
        let document = Record::at(stream, offset)?.body.u32_at(16)?;
        let mut file = Self { stream, offsets: HashMap::new(), document: Record::default() };
        // Directories that don't overlap can't hold more than the stream does.
        let mut left = stream.len();
        while offset > 0 {
            let edit = Record::at(stream, offset).filter(|it| it.kind == EDIT)?.body;
            let mut directory =
                Record::at(stream, edit.size_at(12)?).filter(|it| it.kind == DIRECTORY)?.body;
            left = left.checked_sub(1 + directory.len())?;
            while let Some(run) = directory.take_u32() {
                for id in (run & 0xf_ffff..).take(run as usize >> 20) {
                    file.offsets.entry(id).or_insert(directory.take_u32()? as usize);
                }
            }
            offset = edit.size_at(8).filter(|&earlier| earlier < offset).unwrap_or(0);
        }
        file.document = file.get(document).filter(|it| it.kind == DOCUMENT)?;
        Some(file)
    }

    pub fn get(&self, id: u32) -> Option<Record<'a>> {
        Record::at(self.stream, *self.offsets.get(&id)?)
    }
}

/// An embedded presentation has no stream that says where this is.
fn last_edit(stream: &[u8]) -> Option<usize> {
    let (mut rest, mut last) = (stream, None);
    loop {
        let offset = stream.len() - rest.len();
        match Record::take(&mut rest) {
            Some(record) if record.kind == EDIT => last = Some(offset),
            Some(_) => {}
            None => return last,
        }
    }
}
