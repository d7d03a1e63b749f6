//! One file's way through the worker: its format, its pages, and what the user must be told.

use std::{collections::HashMap, mem};

use carrel_text::numbered;
use image::GrayImage;

use crate::{
    DocumentError, Extraction, Format, Layout, Limit, Page, Progress, Source, flow,
    limits::MAX_ATTACHMENT_NESTING,
    ocr::{self, Ocr, OcrError, Scan, Subject},
    pdf, picture,
    print::Glyph,
    shape,
};

/// What the readers of all formats share while one file is read.
pub(crate) struct Reading<'a> {
    pub ocr: &'a dyn Ocr,
    report: &'a dyn Fn(Progress),
    progress: Progress,
    warnings: Vec<String>,
    /// How many other files this file is inside of.
    depth: usize,
    pub lacked_ocr: bool,
    /// OCR read only a part of some picture since this was last asked.
    has_doubt: bool,
    /// The hash of each embedded picture so far, and whether all of it was read.
    pub pictures: HashMap<u64, bool>,
}

/// What the user must be told of a page that was read on another thread.
pub(crate) struct Notes {
    pub warnings: Vec<String>,
    lacked_ocr: bool,
}

impl<'a> Reading<'a> {
    pub fn new(ocr: &'a dyn Ocr, report: &'a dyn Fn(Progress)) -> Self {
        let progress = Progress { page: 1, pages: 1, ocr: false };
        Self {
            ocr,
            report,
            progress,
            warnings: Vec::new(),
            depth: 0,
            lacked_ocr: false,
            has_doubt: false,
            pictures: HashMap::new(),
        }
    }

    /// The pages of a file that this one holds, labelled with its name. One that can't be read
    /// gives an unreadable page and a warning, and costs nothing else.
    pub fn attached(&mut self, name: &str, bytes: Vec<u8>) -> Vec<Page> {
        let inner = Self { depth: self.depth + 1, ..Self::new(self.ocr, self.report) };
        let read = Limit::AttachmentNesting.check(inner.depth < MAX_ATTACHMENT_NESTING);
        let (pages, warnings) = match read.and_then(|()| inner.extract(bytes, name, None)) {
            Ok(Extraction { pages, warnings, lacked_ocr, .. }) => {
                self.lacked_ocr |= lacked_ocr;
                (pages, warnings)
            }
            Err(DocumentError::PasswordNeeded) => (
                vec![Page::unreadable()],
                vec!["It is locked. Save it, and add it by itself.".into()],
            ),
            Err(error) => (vec![Page::unreadable()], vec![error.to_string()]),
        };
        for warning in warnings {
            self.warn(format!("In the attachment {name}: {warning}"));
        }
        let is_alone = pages.len() == 1;
        let labelled = |mut page: Page| {
            page.structure.is_attached = true;
            let place = if is_alone { String::new() } else { format!(", page {}", page.number) };
            // It has no page image for positions to lie on.
            Page { label: Some(format!("{name}{place}")), layout: Layout::default(), ..page }
        };
        pages.into_iter().filter(|page| page.source != Source::Blank).map(labelled).collect()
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
            _ if format.is_picture() => picture::read(&bytes, format, &mut self),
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

    pub fn start_ocr(&self) {
        (self.report)(Progress { ocr: true, ..self.progress });
    }

    /// The words in the picture of a page of `size`. If there is no telling, says why.
    pub fn recognize(
        &mut self,
        image: &GrayImage,
        size: (f32, f32),
        subject: Subject,
    ) -> Option<Vec<Glyph>> {
        let scan = Scan::of(image, size, subject, self.ocr, &|| self.start_ocr());
        self.lacked_ocr |= matches!(scan, Err(OcrError::Missing));
        let Scan { words, is_partial, warning } =
            scan.map_err(|error| self.warn(error.to_string())).ok()?;
        self.has_doubt |= is_partial;
        warning.into_iter().for_each(|warning| self.warn(warning));
        Some(words)
    }

    /// Whether what `recognize` gave since the last call leaves its page partly read.
    pub fn take_doubt(&mut self) -> bool {
        mem::take(&mut self.has_doubt)
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn into_notes(self) -> Notes {
        Notes { warnings: self.warnings, lacked_ocr: self.lacked_ocr }
    }

    pub fn take_over(&mut self, notes: Notes) {
        self.lacked_ocr |= notes.lacked_ocr;
        notes.warnings.into_iter().for_each(|warning| self.warn(warning));
    }

    fn account_for(&mut self, pages: &[Page]) {
        let unreadable = pages.iter().filter(|page| page.source == Source::Unreadable);
        let unreadable: Vec<u32> = unreadable.map(|page| page.number).collect();
        if pages.iter().any(|page| !page.text.is_empty()) {
            let partial = pages.iter().filter(|page| page.structure.is_partial);
            let partial: Vec<u32> = partial.map(|page| page.number).collect();
            if !partial.is_empty() {
                let pages = numbered("page", &partial);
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

/// Reads a file in this process, with no sandbox and no limit on time or memory. It is for fuzzers
/// and profilers: the app uses a [`Reader`](crate::Reader).
pub fn extract_unguarded(bytes: Vec<u8>, file_name: &str) -> Result<Extraction, DocumentError> {
    Reading::new(&ocr::System::default(), &|_| ()).extract(bytes, file_name, None)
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
        _ if format.is_picture() => picture::render(&bytes, format, page, width),
        _ => Err(DocumentError::NoSuchPage(page)),
    }?;
    picture::png(&image.into_rgb8()).ok_or(DocumentError::Damaged(format))
}
