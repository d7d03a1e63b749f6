//! From what a reader gives to what the vault stores.

use carrel_documents::{Extraction, Format, READER_VERSION};
use carrel_error::{Error, Result};
use carrel_text::{BlockKind, Cutter, Language, Page, Paging, Trail};
use carrel_vault::{Content, PageRow};

const FORM_FEED: u8 = 0x0c;

/// `file` is what was read.
pub(super) fn of(extraction: Extraction, file: &[u8]) -> Result<Content> {
    let Extraction { format, pages, warnings, lacked_ocr } = with_text(extraction)?;
    let paging = paging(format, pages.len(), file);
    let language = Language::of_pages(&Vec::from_iter(pages.iter().map(|page| &*page.text)));
    let (mut cutter, mut trail) = (Cutter::default(), Trail::default());
    let mut attachment = None;
    let stored = |read: carrel_documents::Page| {
        // No clause or heading goes on into another file.
        let before = std::mem::replace(&mut attachment, attachment_of(&read));
        if before != attachment {
            (cutter, trail) = Default::default();
        }
        let page = Page::new(read.number, read.text, read.structure);
        let page = Page { trail: std::mem::take(&mut trail), label: read.label, ..page };
        trail = page.trail_at(page.text.len());
        let passages = cutter.page(&page);
        (
            PageRow { page, source: read.source.name().into(), layout: read.layout.to_bytes() },
            passages,
        )
    };
    let (format, pages) = (format.name().into(), pages.into_iter().map(stored).collect());
    Ok(Content { format, paging, language, pages, warnings, reader: READER_VERSION, lacked_ocr })
}

/// A paragraph for each block. A sentence that runs over two pages is joined again.
pub(super) fn own_text(extraction: Extraction) -> Result<String> {
    let mut text = String::new();
    for read in with_text(extraction)?.pages {
        let page = Page::new(read.number, read.text, read.structure);
        for block in page.structure.blocks.iter().filter(|it| it.kind != BlockKind::Furniture) {
            let own = page.own_text(&block.bytes);
            let goes_on = own.starts_with(char::is_lowercase) && block.marker.is_none();
            text.extend([
                if goes_on {
                    " "
                } else if own.is_empty() {
                    ""
                } else {
                    "\n\n"
                },
                &own,
            ]);
        }
    }
    Ok(text.trim().into())
}

fn with_text(extraction: Extraction) -> Result<Extraction> {
    if extraction.pages.iter().all(|page| page.text.is_empty()) {
        let cause = extraction.warnings.first().map_or("This file holds no text", String::as_str);
        return Err(Error::failed(cause));
    }
    Ok(extraction)
}

/// The name of the file inside the document that a page is from.
fn attachment_of(page: &carrel_documents::Page) -> Option<String> {
    let label = page.label.as_deref().filter(|_| page.structure.is_attached)?;
    Some(label.rsplit_once(", page ").map_or(label, |(name, _)| name).into())
}

fn paging(format: Format, pages: usize, file: &[u8]) -> Paging {
    let fed = || file.trim_ascii_end().split(|&byte| byte == FORM_FEED).count();
    match format {
        _ if format.has_page_images() => Paging::Pages,
        // Form feeds make pages, unless the reader had to cut one up.
        Format::Text if pages > 1 && fed() == pages => Paging::Pages,
        Format::Pptx | Format::Ppt | Format::Odp => Paging::Slides,
        Format::Xlsx | Format::Xls | Format::Ods => Paging::Sheets,
        _ => Paging::Sections,
    }
}
