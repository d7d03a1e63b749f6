//! Workbooks and documents that are embedded in slides.

use std::{collections::HashMap, io::Read};

use flate2::read::ZlibDecoder;

use super::file::File;
use crate::{
    Format,
    allowance::Allowance,
    flow::{binary::Fields, compound::Compound, office_art::Record},
};

const OBJECTS: u16 = 0x0409;
const OBJECT_HEAD: u16 = 0x0fc3;

pub(super) struct Objects<'a> {
    stored: HashMap<u32, Record<'a>>,
    allowance: Allowance,
    /// The names and bytes of those that were taken.
    pub files: Vec<(String, Vec<u8>)>,
}

impl<'a> Objects<'a> {
    pub fn new(file: &File<'a>, allowance: Allowance) -> Self {
        let stored = |object: Record| {
            let head = object.find(&[OBJECT_HEAD])?.body;
            Some((head.u32_at(8)?, file.get(head.u32_at(16)?)?))
        };
        let stored = file.document.all(OBJECTS).flat_map(Record::children).filter_map(stored);
        Self { stored: stored.collect(), allowance, files: Vec::new() }
    }

    /// Adds an object to `files`, if it is a file.
    pub fn take(&mut self, id: u32, slide: usize) -> Option<()> {
        let Record { instance, body, .. } = self.stored.remove(&id)?;
        let source: Box<dyn Read> =
            if instance == 1 { Box::new(ZlibDecoder::new(body.get(4..)?)) } else { Box::new(body) };
        let mut bytes = Vec::new();
        let read = source.take(self.allowance.left() + 1).read_to_end(&mut bytes);
        self.allowance.spend(bytes.len()).ok().and(read.ok())?;
        let (name, file) = Compound::open(&bytes, Format::Ppt).ok()?.object("").ok()??;
        self.files.push((format!("Slide {slide}, {name}"), file));
        Some(())
    }
}
