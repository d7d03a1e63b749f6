//! PDF. One parser gives both the text and the page images, so that highlights match exactly.

mod annotations;
mod attachments;
mod characters;
mod drawing;
mod fonts;
mod forms;
mod formulas;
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
    thread,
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
    print::{self, Comment, Sheet},
    sheets::{Draft, Sheets},
};

/// What a page has besides its text.
#[derive(Default)]
struct Asides {
    unseen: Unseen,
    has_stacked_formula: bool,
    comments: Vec<Comment>,
}

pub(crate) fn read(
    bytes: Vec<u8>,
    password: Option<&str>,
    reading: &mut Reading,
) -> Result<Vec<Page>, DocumentError> {
    let (unpacked, mut allowance) = (Allowance::of_unpacking(&bytes), Allowance::of_text(&bytes));
    let pdf = open(bytes, password)?;
    let mut asides = Vec::new();
    let mut sheets = thread::scope(|scope| {
        let mut sheets = Sheets::new(scope, &mut allowance);
        asides = read_pages(&pdf, &mut sheets, reading)?;
        sheets.finish(reading)
    })?;
    if forms::is_dynamic(&pdf) {
        reading.warn(
            "This is an XFA form, whose content only Adobe Reader shows. \
             Print it to a new PDF there and add that.",
        );
        sheets.iter_mut().for_each(|sheet| sheet.is_partial = true);
    }
    warn_of(&asides, reading);
    let labels = labels::Labels::of(&pdf);
    for (index, (sheet, asides)) in sheets.iter_mut().zip(asides).enumerate() {
        (sheet.label, sheet.comments) = (labels.of_page(index), asides.comments);
    }
    let mut pages = print::write(sheets);
    attachments::read(&pdf, &mut pages, (unpacked, allowance), reading)?;
    Ok(pages)
}

fn read_pages(
    pdf: &Pdf,
    sheets: &mut Sheets,
    reading: &mut Reading,
) -> Result<Vec<Asides>, DocumentError> {
    let pages = pdf.pages();
    let (mut recorder, mut pictured) = (Recorder::default(), Pictured::default());
    let mut all_asides = Vec::with_capacity(pages.len());
    for (index, page) in pages.iter().enumerate() {
        reading.start_page(index, pages.len());
        let read = panic::catch_unwind(AssertUnwindSafe(|| {
            read_page(page, &mut recorder, &mut pictured, sheets.allowance.clone(), reading)
        }));
        let (draft, asides) = match read.map_err(|thrown| thrown.downcast()) {
            Ok(read) => read?,
            Err(Ok(past_limit)) => return Err(*past_limit),
            // A fault in the parser costs one page, and that page says so.
            Err(Err(_)) => {
                recorder = Recorder::default();
                let sheet = Sheet::without_text(page.render_dimensions(), Source::Unreadable);
                (Draft::Done(sheet), Asides::default())
            }
        };
        sheets.allowance.spend(asides.comments.iter().map(|it| it.text.len() + 1).sum())?;
        sheets.add(draft, reading)?;
        all_asides.push(asides);
    }
    Ok(all_asides)
}

fn read_page<'a>(
    page: &'a PdfPage<'a>,
    recorder: &mut Recorder<'a>,
    pictured: &mut Pictured,
    mut allowance: Allowance,
    reading: &Reading,
) -> Result<(Draft, Asides), DocumentError> {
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
    let has_stacked_formula = formulas::are_stacked(glyphs, marks);
    rules.part_cells(glyphs);
    tick_boxes::add(glyphs, marks);
    rules.share_merged_cells(glyphs);
    forms::add_values(page, to_page, glyphs, &mut allowance)?;

    let draft = pictured.complete(page, recording, unseen, reading);
    Ok((draft, Asides { unseen, has_stacked_formula, comments }))
}

fn warn_of(asides: &[Asides], reading: &mut Reading) {
    let pages_where = |holds: fn(&Asides) -> bool| {
        let pages: Vec<u32> = (1..).zip(asides).filter(|it| holds(it.1)).map(|it| it.0).collect();
        (!pages.is_empty()).then(|| numbered("page", &pages))
    };
    if let Some(pages) = pages_where(|page| page.unseen.is_redacted) {
        reading.warn(format!(
            "The file still holds the text that is redacted on {pages}. Carrel left it out, \
             but anyone who has the file can copy it."
        ));
    }
    if let Some(pages) = pages_where(|page| page.unseen.is_hidden) {
        reading.warn(format!(
            "The file holds text on {pages} that is covered, white or invisible. Carrel left it out."
        ));
    }
    if let Some(pages) = pages_where(|page| page.has_stacked_formula) {
        reading.warn(format!(
            "A formula on {pages} was read symbol by symbol, which may change its meaning. \
             Check it on the page."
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
