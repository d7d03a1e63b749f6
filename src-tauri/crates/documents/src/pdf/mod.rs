//! PDF. One parser gives both the text and the page images, so that highlights match exactly.

mod collections;
mod forms;
mod labels;
mod legibility;
mod recorder;
mod rules;
mod strings;

use std::{
    panic::{self, AssertUnwindSafe},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use hayro::{
    PixmapSettings, RenderCache, RenderSettings,
    hayro_interpret::{InterpreterSettings, InterpreterWarning},
    hayro_syntax::{DecryptionError, LoadPdfError, Pdf, page::Page as PdfPage},
    vello_cpu::color::palette::css::WHITE,
};
use image::{DynamicImage, RgbaImage};
use recorder::{Recorder, Recording};

use crate::{
    DocumentError, Format, Limit, Page, Source,
    allowance::Allowance,
    extract::Reading,
    limits::MAX_PAGES,
    picture,
    print::{self, Sheet},
};

/// A page with fewer characters has only a stamp, a caption or a page number.
const FEW_CHARACTERS: usize = 150;
/// A court's or a records office's stamp on a scan is no longer than this.
const LONGEST_STAMP: usize = 400;
/// So many glyphs with no character can be bullets and parts of formulas. More are lost text.
const MOST_UNKNOWN_GLYPHS: usize = 40;
const OCR_PIXELS_PER_POINT: f32 = 300.0 / 72.0;

pub(crate) fn read(
    bytes: Vec<u8>,
    password: Option<&str>,
    reading: &mut Reading,
) -> Result<Vec<Page>, DocumentError> {
    let mut allowance = Allowance::of_text(&bytes);
    let pdf = open(bytes, password)?;
    let pages = pdf.pages();
    let labels = labels::Labels::of(&pdf);
    let mut recorder = Recorder::default();
    let mut sheets = Vec::with_capacity(pages.len());
    for (index, page) in pages.iter().enumerate() {
        reading.start_page(index, pages.len());
        let read = panic::catch_unwind(AssertUnwindSafe(|| {
            recorder.record(page, allowance.clone()).map(|it| sheet(page, it, reading))
        }));
        let mut sheet = match read.map_err(|thrown| thrown.downcast::<DocumentError>()) {
            Ok(sheet) => sheet?,
            Err(Ok(past_limit)) => return Err(*past_limit),
            // A fault in the parser costs one page, and that page says so.
            Err(Err(_)) => {
                recorder = Recorder::default();
                Sheet::without_text(page.render_dimensions(), Source::Unreadable)
            }
        };
        allowance.spend(sheet.text_bytes())?;
        sheet.label = labels.of_page(index);
        sheets.push(sheet);
    }
    if forms::is_dynamic(&pdf) {
        reading.warn(
            "This is an XFA form, whose content only Adobe Reader shows. \
             Print it to a new PDF there and add that.",
        );
    }
    Ok(print::write(sheets))
}

pub(crate) fn render(
    bytes: Vec<u8>,
    password: Option<&str>,
    number: u32,
    width: u32,
) -> Result<DynamicImage, DocumentError> {
    let pdf = open(bytes, password)?;
    let page = pdf.pages().get((number as usize).wrapping_sub(1));
    Ok(draw(page.ok_or(DocumentError::NoSuchPage(number))?, width, &InterpreterSettings::default()))
}

fn open(bytes: Vec<u8>, password: Option<&str>) -> Result<Pdf, DocumentError> {
    if is_truncated(&bytes) {
        return Err(DocumentError::Truncated);
    }
    // A file with only an owner's password opens with none, whatever the user typed.
    let bytes = Arc::new(bytes);
    let password = password.filter(|password| !password.is_empty());
    let opened = Pdf::new(bytes.clone()).or_else(|error| {
        password.map_or(Err(error), |password| Pdf::new_with_password(bytes, password))
    });
    let pdf = opened.map_err(|error| match error {
        LoadPdfError::Decryption(DecryptionError::PasswordProtected) => match password {
            Some(_) => DocumentError::WrongPassword,
            None => DocumentError::PasswordNeeded,
        },
        LoadPdfError::Decryption(_) => DocumentError::Protected,
        LoadPdfError::Invalid => DocumentError::Damaged(Format::Pdf),
    })?;
    if pdf.pages().is_empty() {
        return Err(DocumentError::Damaged(Format::Pdf));
    }
    Limit::Pages.check(pdf.pages().len() <= MAX_PAGES)?;
    Ok(pdf)
}

/// The parser would repair a file that was cut short, and not mention the pages that it lost.
fn is_truncated(bytes: &[u8]) -> bool {
    let last = |needle: &[u8]| bytes.windows(needle.len()).rposition(|window| window == needle);
    let Some(end) = last(b"startxref").or_else(|| last(b"%%EOF")) else { return true };
    bytes[end..].windows(4).any(|window| window == b" obj")
}

/// Decides whether the page's own text is the whole of it, and has the rest read by OCR.
fn sheet(page: &PdfPage, recording: Recording, reading: &mut Reading) -> Sheet {
    let size = page.render_dimensions();
    let Recording { mut glyphs, image_cover, shapes, has_hidden_text, .. } = recording;
    let garbled = recording.unknown_glyphs * 3 > glyphs.len() || legibility::is_gibberish(&glyphs);
    if garbled {
        glyphs.clear();
    }
    let few = glyphs.len() < FEW_CHARACTERS;
    let is_scan = image_cover > 0.5 && (few || glyphs.len() < LONGEST_STAMP && !has_hidden_text);
    // Text that was turned into outlines is one shape or more a word.
    let has_gaps = recording.unknown_glyphs > MOST_UNKNOWN_GLYPHS.max(glyphs.len() / 30);
    let has_more = is_scan || has_gaps || few && (image_cover > 0.2 || shapes > 200);
    if !glyphs.is_empty() && !has_more {
        return Sheet::new(size, Source::Text, glyphs);
    }
    if glyphs.is_empty() && !garbled && image_cover == 0.0 && shapes == 0 {
        let source = if recording.damaged { Source::Unreadable } else { Source::Blank };
        return Sheet::without_text(size, source);
    }

    reading.start_ocr();
    let (settings, warned) = watched_settings();
    let image = draw(page, (size.0 * OCR_PIXELS_PER_POINT) as u32, &settings).into_luma8();
    if glyphs.is_empty() && picture::is_blank(&image) {
        let lost = garbled || recording.damaged || warned.load(Ordering::Relaxed);
        return Sheet::without_text(size, if lost { Source::Unreadable } else { Source::Blank });
    }
    match reading.recognize(&image, size) {
        Some(mut words) => {
            // The page's own text is exact, so OCR adds only what that lacks.
            words.retain(|word| !glyphs.iter().any(|glyph| word.covers(glyph)));
            let source = if words.is_empty() { Source::Text } else { Source::Ocr };
            glyphs.append(&mut words);
            Sheet::new(size, source, glyphs)
        }
        None if few && (is_scan || glyphs.is_empty()) => {
            Sheet::without_text(size, Source::Unreadable)
        }
        None => Sheet::new(size, Source::Text, glyphs),
    }
}

/// Settings, and whether anything that was drawn with them failed to load.
fn watched_settings() -> (InterpreterSettings, Arc<AtomicBool>) {
    let warned = Arc::new(AtomicBool::new(false));
    let flag = warned.clone();
    let warning_sink = Arc::new(move |warning| {
        // An empty tick box has no appearance, and nothing is wrong with it.
        if !matches!(warning, InterpreterWarning::UnresolvedAnnotationAppearance) {
            flag.store(true, Ordering::Relaxed);
        }
    });
    (InterpreterSettings { warning_sink, ..Default::default() }, warned)
}

fn draw(page: &PdfPage, width: u32, settings: &InterpreterSettings) -> DynamicImage {
    let size = page.render_dimensions();
    let (width, height) = picture::fit(size, width);
    // hayro truncates the scaled size, and a rounding error must not cost a pixel.
    let scale = |pixels: u32, points: f32| (pixels as f32 + 0.01) / points;
    let pixels = PixmapSettings {
        x_scale: scale(width, size.0),
        y_scale: scale(height, size.1),
        bg_color: WHITE,
    };
    let pixmap =
        hayro::render(page, &RenderCache::new(), settings, &RenderSettings::default(), &pixels);
    let (width, height) = (pixmap.width().into(), pixmap.height().into());
    RgbaImage::from_raw(width, height, pixmap.data_as_u8_slice().to_vec())
        .unwrap_or_default()
        .into()
}

#[cfg(test)]
mod tests;
