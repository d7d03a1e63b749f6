//! The records of a workbook's stream, and the strings in them.

use std::iter;

use encoding_rs::Encoding;

use crate::flow::binary::{self, Fields};

pub(super) const START: u16 = 0x809;
pub(super) const END: u16 = 0x0a;
const CONTINUATION: u16 = 0x3c;

#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    pub kind: u16,
    pub body: &'a [u8],
    /// The records that hold what didn't fit, with their heads.
    more: &'a [u8],
}

pub(super) fn records(mut stream: &[u8]) -> impl Iterator<Item = Record<'_>> {
    iter::from_fn(move || {
        let (kind, body) = (stream.take_u16()?, stream.take_counted()?);
        let more = stream;
        while stream.u16_at(0) == Some(CONTINUATION) {
            stream.take_u16().and_then(|_| stream.take_counted())?;
        }
        Some(Record { kind, body, more: &more[..more.len() - stream.len()] })
    })
}

/// Where a font takes over in a string: at which of its units, and the font's number.
pub(super) type Change = (usize, u16);

/// The `take` methods go on into the continuations.
impl<'a> Record<'a> {
    pub fn size(&self) -> usize {
        4 + self.body.len() + self.more.len()
    }

    pub fn next_part(&mut self) -> Option<&'a [u8]> {
        self.more.take_u16()?;
        self.body = self.more.take_counted()?;
        Some(self.body)
    }

    /// Adds all the continuations that have not been begun.
    pub fn append_more(mut self, bytes: &mut Vec<u8>) {
        iter::from_fn(|| self.next_part()).for_each(|part| bytes.extend(part));
    }

    pub fn skip(mut self, length: usize) -> Option<Self> {
        self.take_parts(length, |_| ()).map(|()| self)
    }

    fn take_parts(&mut self, mut length: usize, mut take: impl FnMut(&[u8])) -> Option<()> {
        loop {
            let part = self.body.take_bytes(length.min(self.body.len()))?;
            take(part);
            length -= part.len();
            if length == 0 {
                return Some(());
            }
            self.next_part()?;
        }
    }

    /// A number of so many bytes.
    pub fn take(&mut self, length: usize) -> Option<usize> {
        let (mut number, mut shift) = (0, 0);
        self.take_parts(length, |part| {
            for &byte in part {
                number |= usize::from(byte) << shift;
                shift += 8;
            }
        })?;
        Some(number)
    }

    /// Each continuation says anew whether its units have one byte or two.
    pub fn take_units(&mut self, count: usize, mut is_wide: bool) -> Option<Vec<u16>> {
        let mut units = Vec::new();
        while units.len() < count {
            let width = 1 + usize::from(is_wide);
            let fitting = (self.body.len() / width).min(count - units.len());
            match self.body.take_bytes(fitting * width)? {
                [] => is_wide = self.next_part().and_then(|_| self.body.take_u8())? & 1 != 0,
                bytes if is_wide => units.extend(binary::units(bytes)),
                bytes => units.extend(bytes.iter().copied().map(u16::from)),
            }
        }
        Some(units)
    }

    /// A string whose length has `width` bytes. Before Excel 97 it is in a code page.
    pub fn take_string(
        &mut self,
        width: usize,
        code_page: Option<&'static Encoding>,
    ) -> Option<(Vec<u16>, Vec<Change>)> {
        let length = self.take(width)?;
        if let Some(code_page) = code_page {
            let mut bytes = Vec::new();
            self.take_parts(length, |part| bytes.extend(part))?;
            let text = code_page.decode_without_bom_handling(&bytes).0;
            return Some((text.encode_utf16().collect(), Vec::new()));
        }
        let flags = self.take(1)?;
        let changes = if flags & 0x8 != 0 { self.take(2)? } else { 0 };
        let pronunciation = if flags & 0x4 != 0 { self.take(4)? } else { 0 };
        let string = (self.take_units(length, flags & 1 != 0)?, self.take_changes(changes, 2)?);
        self.take_parts(pronunciation, |_| ())?;
        Some(string)
    }

    pub fn take_changes(&mut self, count: usize, width: usize) -> Option<Vec<Change>> {
        (0..count).map(|_| Some((self.take(width)?, self.take(width)? as u16))).collect()
    }
}
