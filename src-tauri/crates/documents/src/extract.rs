//! One file's way through the worker: its format, its pages, and what the user must be told.

use carrel_text::numbered;
use image::GrayImage;

use crate::{
    DocumentError, Extraction, Format, Page, Progress, Source, flow,
    ocr::{self, Ocr, OcrError},
    pdf, picture,
    print::Glyph,
    shape,
};

/// What the readers of all formats share while one file is read.
pub(crate) struct Reading<'a> {
    ocr: &'a dyn Ocr,
    report: &'a dyn Fn(Progress),
    progress: Progress,
    warnings: Vec<String>,
    /// Pages whose own text was read, but which are damaged or show more that needed OCR.
    partly_read: Vec<u32>,
    /// How many e-mails this file is inside of.
    pub depth: usize,
    pub lacked_ocr: bool,
}

impl<'a> Reading<'a> {
    pub fn new(ocr: &'a dyn Ocr, report: &'a dyn Fn(Progress)) -> Self {
        let progress = Progress { page: 1, pages: 1, ocr: false };
        Self {
            ocr,
            report,
            progress,
            warnings: Vec::new(),
            partly_read: Vec::new(),
            depth: 0,
            lacked_ocr: false,
        }
    }

    pub fn attachment(&self) -> Self {
        Self { depth: self.depth + 1, ..Self::new(self.ocr, self.report) }
    }

    pub fn extract(
        mut self,
        bytes: Vec<u8>,
        file_name: &str,
        password: Option<&str>,
    ) -> Result<Extraction, DocumentError> {
        let format = Format::detect(&bytes, file_name)?;
        let mut pages = match format {
            Format::Pdf => pdf::read(bytes, password, &mut self),
            Format::Png | Format::Jpeg | Format::Tiff => picture::read(&bytes, format, &mut self),
            _ => flow::read(&bytes, format, &mut self),
        }?;
        shape::sequence::check(&mut pages);
        self.account_for(&pages);
        Ok(Extraction { format, pages, warnings: self.warnings, lacked_ocr: self.lacked_ocr })
    }

    pub fn start_page(&mut self, index: usize, count: usize) {
        self.progress = Progress { page: index as u32 + 1, pages: count as u32, ocr: false };
        (self.report)(self.progress);
    }

    pub fn start_ocr(&mut self) {
        (self.report)(Progress { ocr: true, ..self.progress });
    }

    /// The words in the picture of a page of `size`. If there is no telling, says why.
    pub fn recognize(&mut self, image: &GrayImage, size: (f32, f32)) -> Option<Vec<Glyph>> {
        let lines = self.ocr.recognize(image);
        self.lacked_ocr |= lines == Err(OcrError::Missing);
        let lines = lines.map_err(|error| self.warn(error.to_string())).ok()?;
        Some(ocr::glyphs(lines, size.0 / image.width() as f32))
    }

    pub fn read_in_part(&mut self) {
        self.partly_read.push(self.progress.page);
        self.partly_read.dedup();
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn account_for(&mut self, pages: &[Page]) {
        let unreadable = pages.iter().filter(|page| page.source == Source::Unreadable);
        let unreadable: Vec<u32> = unreadable.map(|page| page.number).collect();
        if pages.iter().any(|page| !page.text.is_empty()) {
            if !self.partly_read.is_empty() {
                let pages = numbered("page", &self.partly_read);
                self.warnings
                    .insert(0, format!("Some of the text on {pages} may not have been read."));
            }
            if !unreadable.is_empty() {
                let pages = numbered("page", &unreadable);
                self.warnings.insert(0, format!("No text could be read on {pages}."));
            }
        } else if unreadable.is_empty() {
            self.warnings
                .insert(0, "This document is blank. Check that it is the right file.".into());
        } else {
            let cause = if self.warnings.is_empty() {
                "It is damaged, or it is a scan or picture in which OCR found no words. \
                 Add a sharper scan, or a copy that has text."
                    .to_owned()
            } else {
                self.warnings.remove(0)
            };
            self.warnings.insert(0, format!("No text could be read in this document. {cause}"));
        }
    }
}

pub(crate) fn render(
    bytes: Vec<u8>,
    password: Option<&str>,
    page: u32,
    width: u32,
) -> Result<Vec<u8>, DocumentError> {
    let format = Format::detect(&bytes, "")?;
    let image = match format {
        Format::Pdf => pdf::render(bytes, password, page, width),
        Format::Png | Format::Jpeg | Format::Tiff => picture::render(&bytes, format, page, width),
        _ => Err(DocumentError::NoSuchPage(page)),
    }?;
    picture::png(&image.into_rgb8()).ok_or(DocumentError::Damaged(format))
}
