//! PDF. One parser gives both the text and the page images, so that highlights match exactly.

mod annotations;
mod attachments;
mod characters;
mod drawing;
mod fonts;
mod forms;
mod fractions;
mod labels;
mod legibility;
mod marks;
mod pictured;
mod recorder;
mod rules;
mod sight;
mod strikes;
mod strings;
mod tick_boxes;

use std::{
    panic::{self, AssertUnwindSafe},
    sync::Arc,
};

use carrel_text::numbered;
use hayro::{
    hayro_interpret::{InterpreterSettings, TransformExt},
    hayro_syntax::{DecryptionError, LoadPdfError, Pdf, page::Page as PdfPage},
};
use image::DynamicImage;
use pictured::Pictured;
use recorder::Recorder;
use rules::Rules;
use sight::Unseen;

use crate::{
    DocumentError, Format, Limit, Page, Source,
    allowance::Allowance,
    extract::Reading,
    limits::MAX_PAGES,
    print::{self, Sheet},
};

pub(crate) fn read(
    bytes: Vec<u8>,
    password: Option<&str>,
    reading: &mut Reading,
) -> Result<Vec<Page>, DocumentError> {
    let (unpacked, mut allowance) = (Allowance::of_unpacking(&bytes), Allowance::of_text(&bytes));
    let pdf = open(bytes, password)?;
    let pages = pdf.pages();
    let labels = labels::Labels::of(&pdf);
    let (mut recorder, mut pictured) = (Recorder::default(), Pictured::default());
    let (mut sheets, mut unseen) = (Vec::with_capacity(pages.len()), Vec::new());
    for (index, page) in pages.iter().enumerate() {
        reading.start_page(index, pages.len());
        let read = panic::catch_unwind(AssertUnwindSafe(|| {
            read_page(page, &mut recorder, &mut pictured, allowance.clone(), reading)
        }));
        let (mut sheet, left_out) = match read.map_err(|thrown| thrown.downcast()) {
            Ok(read) => read?,
            Err(Ok(past_limit)) => return Err(*past_limit),
            // A fault in the parser costs one page, and that page says so.
            Err(Err(_)) => {
                recorder = Recorder::default();
                (
                    Sheet::without_text(page.render_dimensions(), Source::Unreadable),
                    Unseen::default(),
                )
            }
        };
        allowance.spend(sheet.text_bytes())?;
        sheet.label = labels.of_page(index);
        sheets.push(sheet);
        unseen.push(left_out);
    }
    if forms::is_dynamic(&pdf) {
        reading.warn(
            "This is an XFA form, whose content only Adobe Reader shows. \
             Print it to a new PDF there and add that.",
        );
        sheets.iter_mut().for_each(|sheet| sheet.is_partial = true);
    }
    warn_of(&unseen, reading);
    let mut pages = print::write(sheets);
    attachments::read(&pdf, &mut pages, (unpacked, allowance), reading)?;
    Ok(pages)
}

fn read_page<'a>(
    page: &'a PdfPage<'a>,
    recorder: &mut Recorder<'a>,
    pictured: &mut Pictured,
    mut allowance: Allowance,
    reading: &mut Reading,
) -> Result<(Sheet, Unseen), DocumentError> {
    let to_page = page.initial_transform(true).to_kurbo();
    let mut recording = recorder.record(page, &mut allowance);
    let comments = annotations::read(page, to_page, &mut recording.marks, &mut allowance)?;
    let whole = recording.page;
    let unseen = sight::keep_seen(&mut recording, || {
        let width = (whole.width() * sight::PIXELS_PER_POINT) as u32;
        drawing::draw(page, whole, width, &InterpreterSettings::default()).into_luma8()
    });

    let (glyphs, marks) = (&mut recording.glyphs, &recording.marks);
    let rules = Rules::of(&marks.rules);
    strikes::mark(glyphs, marks);
    fractions::write_in_line(glyphs, marks);
    rules.part_cells(glyphs);
    tick_boxes::add(glyphs, marks);
    rules.share_merged_cells(glyphs);
    forms::add_values(page, to_page, glyphs, &mut allowance)?;

    let mut sheet = pictured.complete(page, recording, unseen, reading);
    sheet.is_partial |= reading.take_doubt();
    sheet.comments = comments;
    Ok((sheet, unseen))
}

fn warn_of(unseen: &[Unseen], reading: &mut Reading) {
    let pages_where = |holds: fn(&Unseen) -> bool| {
        let pages: Vec<u32> = (1..).zip(unseen).filter(|it| holds(it.1)).map(|it| it.0).collect();
        (!pages.is_empty()).then(|| numbered("page", &pages))
    };
    if let Some(pages) = pages_where(|page| page.is_redacted) {
        reading.warn(format!(
            "The file still holds the text that is redacted on {pages}. Carrel left it out, \
             but anyone who has the file can copy it."
        ));
    }
    if let Some(pages) = pages_where(|page| page.is_hidden) {
        reading.warn(format!(
            "The file holds text on {pages} that is covered, white or invisible. Carrel left it out."
        ));
    }
}

pub(crate) fn render(
    bytes: Vec<u8>,
    password: Option<&str>,
    number: u32,
    width: u32,
) -> Result<DynamicImage, DocumentError> {
    let pdf = open(bytes, password)?;
    let page = pdf.pages().get((number as usize).wrapping_sub(1));
    let page = page.ok_or(DocumentError::NoSuchPage(number))?;
    Ok(drawing::draw(page, drawing::whole(page), width, &InterpreterSettings::default()))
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

#[cfg(test)]
mod sight_tests;
#[cfg(test)]
mod tests;
