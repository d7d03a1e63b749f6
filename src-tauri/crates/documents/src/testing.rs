//! What the tests of every format share.

use image::GrayImage;

use crate::{
    DocumentError, Extraction, Source,
    extract::Reading,
    ocr::{self, Ocr, OcrError, Word},
};

/// A machine that has no OCR.
struct Missing;

impl Ocr for Missing {
    fn recognize(&self, _: &GrayImage) -> Result<Vec<Vec<Word>>, OcrError> {
        Err(OcrError::Missing)
    }
}

pub fn read(bytes: impl Into<Vec<u8>>, file_name: &str) -> Result<Extraction, DocumentError> {
    Reading::new(&Missing, &|_| ()).extract(bytes.into(), file_name, None)
}

pub fn read_locked(bytes: Vec<u8>, password: Option<&str>) -> Result<Extraction, DocumentError> {
    Reading::new(&Missing, &|_| ()).extract(bytes, "locked.pdf", password)
}

/// Uses the machine's own OCR, and fails if it has none.
pub fn read_with_ocr(bytes: Vec<u8>) -> Extraction {
    Reading::new(&ocr::System::default(), &|_| ()).extract(bytes, "", None).unwrap()
}

pub fn texts(extraction: &Extraction) -> Vec<&str> {
    extraction.pages.iter().map(|page| &*page.text).collect()
}

pub fn sources(extraction: &Extraction) -> Vec<Source> {
    extraction.pages.iter().map(|page| page.source).collect()
}

/// Cuts, overwrites or repeats a few stretches of a file.
pub fn damage(file: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    let mut file = file.to_vec();
    for _ in 0..random.usize(1..5) {
        let at = random.usize(..file.len());
        let stretch = at..file.len().min(at + random.usize(1..12));
        match random.u8(..3) {
            0 if stretch.len() < file.len() => drop(file.drain(stretch)),
            1 => drop(file.splice(at..at, file[stretch].to_vec())),
            _ => file[at] = random.u8(..),
        }
    }
    file
}
