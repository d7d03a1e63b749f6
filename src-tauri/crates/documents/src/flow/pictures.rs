//! The words in a picture that stands in a document's flow.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    ops::Range,
    panic,
};

use carrel_text::{BlockKind, Grid};

use super::outline::{Outline, Traits};
use crate::{
    DocumentError, Page, Source,
    extract::Reading,
    ocr::Subject,
    picture::{self, PictureFile},
    print::{self, Sheet},
};

/// In pixels, along the longer side and the shorter. A smaller picture is an icon or a line.
const SMALLEST: (u32, u32) = (80, 12);
/// The same in millimetres, for a drawing.
pub(super) const SMALLEST_DRAWING: (f32, f32) = (20.0, 3.0);

/// Adds what OCR finds in the picture's file to the outline, where the picture first stands.
pub(super) fn read(file: &[u8], outline: &mut Outline, reading: &mut Reading) {
    let mut hasher = DefaultHasher::new();
    file.hash(&mut hasher);
    let is_whole = match reading.pictures.get(&hasher.finish()) {
        Some(&is_whole) => is_whole,
        None => outline.affords(0) && read_file(file, outline, reading),
    };
    reading.pictures.insert(hasher.finish(), is_whole);
    if is_whole { outline.picture() } else { outline.unread() }
}

/// Tells whether all that the picture may say was read.
fn read_file(file: &[u8], outline: &mut Outline, reading: &mut Reading) -> bool {
    let Some(format) = picture::format_of(file) else {
        let may_have_text = may_draw_text(file);
        if may_have_text {
            reading.warn(
                "A drawing, such as an EMF, WMF or SVG picture, was not read. If it has text that \
                 matters, save the document as a PDF and add that.",
            );
        }
        return !may_have_text;
    };
    let outcome = PictureFile::open(file, format).and_then(|file| {
        (0..file.pages()).try_fold(true, |is_whole, page| {
            Ok(read_page(&file, page, outline, reading)? && is_whole)
        })
    });
    outcome.unwrap_or_else(|error| {
        reading.warn(format!("A picture could not be read. {error}"));
        false
    })
}

fn read_page(
    file: &PictureFile,
    page: usize,
    outline: &mut Outline,
    reading: &mut Reading,
) -> Result<bool, DocumentError> {
    reading.start_ocr();
    // A fault in a decoder costs one picture, and not the document.
    let image =
        panic::catch_unwind(|| file.grey(page)).unwrap_or(Err(DocumentError::Unsupported))?;
    let (width, height) = image.dimensions();
    if width.max(height) < SMALLEST.0 || width.min(height) < SMALLEST.1 {
        return Ok(true);
    }
    let size = picture::page_size(&image);
    let Some(words) = reading.recognize(&image, size, Subject::Figure) else { return Ok(false) };
    for page in print::write(vec![Sheet::new(size, Source::Ocr, words)]) {
        if !page.text.is_empty() {
            outline.apart(|outline| write(&page, outline));
        }
    }
    outline.allowance().check()?;
    Ok(!reading.take_doubt())
}

/// Whether a picture that is made of shapes is large enough for words. One of no known size is.
fn may_draw_text(file: &[u8]) -> bool {
    let number = |at: usize, bytes: usize| match *file.get(at..at + bytes)? {
        [a, b] => Some(f32::from(i16::from_le_bytes([a, b]))),
        [a, b, c, d] => Some(i32::from_le_bytes([a, b, c, d]) as f32),
        _ => None,
    };
    // From a left, a top, a right and a bottom edge.
    let size = |at: usize, bytes: usize, millimetres: f32| {
        let length = |at| Some((number(at + 2 * bytes, bytes)? - number(at, bytes)?).abs());
        Some((length(at)? * millimetres, length(at + bytes)? * millimetres))
    };
    let has = |tag: &[u8]| file.windows(tag.len()).any(|window| window == tag);
    let size = match file {
        [] => return false,
        [0xd7, 0xcd, 0xc6, 0x9a, ..] => number(14, 2).and_then(|inch| size(6, 2, 25.4 / inch)),
        _ if file.get(40..44) == Some(b" EMF") => size(24, 4, 0.01),
        _ if has(b"<svg") => return has(b"<text") || has(b"<image") || has(b"<foreignObject"),
        _ => None,
    };
    size.is_none_or(|(width, height)| width >= SMALLEST_DRAWING.0 && height >= SMALLEST_DRAWING.1)
}

/// A picture's large print, such as a logo's, is no heading of the document: all are paragraphs.
fn write(page: &Page, outline: &mut Outline) {
    for block in &page.structure.blocks {
        match &block.kind {
            BlockKind::Table(grid) => write_table(page, grid, outline),
            _ => write_text(page, block.bytes.clone(), outline),
        }
        outline.end();
    }
}

fn write_table(page: &Page, grid: &Grid, outline: &mut Outline) {
    outline.start_table();
    for (at, row) in grid.rows.iter().enumerate() {
        let mut column = 0;
        for cell in &row.cells {
            (column..cell.columns.start).for_each(|_| outline.start_cell());
            let (columns, is_header) = (cell.columns.len(), at < grid.header_rows);
            outline.start_cell_with(Traits { columns, is_header, ..Traits::default() });
            write_text(page, cell.bytes.clone(), outline);
            column = cell.columns.start + 1;
        }
        outline.end_row();
    }
    outline.end_table();
}

fn write_text(page: &Page, bytes: Range<usize>, outline: &mut Outline) {
    let around = outline.set_standing(None);
    let mut add = |part: Range<usize>, standing| {
        outline.set_standing(around.or(standing));
        let [start, end] = [part.start, part.end].map(|at| at.clamp(bytes.start, bytes.end));
        outline.verbatim(&page.text[start..end]);
    };
    let stretches = &page.structure.stretches;
    let first = stretches.partition_point(|it| it.bytes.end <= bytes.start);
    let mut done = bytes.start;
    for stretch in stretches[first..].iter().take_while(|it| it.bytes.start < bytes.end) {
        add(done..stretch.bytes.start, None);
        add(stretch.words.clone(), Some(stretch.standing));
        done = stretch.bytes.end;
    }
    add(done..bytes.end, None);
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use image::GrayImage;

    use super::*;
    use crate::{
        allowance::Allowance,
        fixtures::{SCANNED_TEXT, lettering},
        flow::{outline::Kind, sections},
        ocr::{Line, Ocr, OcrError, Word},
        testing::{assert_sound, blocks, stretches},
    };

    /// Finds a table in any picture, and counts the pictures.
    #[derive(Default)]
    struct Script(Cell<usize>, Option<OcrError>);

    impl Ocr for Script {
        fn another(&self) -> Box<dyn Ocr> {
            Box::new(Self(Cell::new(0), self.1.clone()))
        }

        fn recognize(&self, _: &GrayImage) -> Result<Vec<Line>, OcrError> {
            self.0.set(self.0.get() + 1);
            let line = |(row, top): ([&str; 2], f32)| {
                let word = |(text, left): (&str, f32)| Word {
                    text: text.into(),
                    edges: [left, top, left + 200.0, top + 22.0],
                    is_doubtful: text == "7,400",
                };
                row.into_iter().zip([60.0, 300.0]).map(word).collect()
            };
            let rows = [["Item", "Amount"], ["Deposit", "7,400"], ["Rent", "1,850"]];
            let lines = rows.into_iter().zip([98.0, 128.0, 158.0]).map(line).collect();
            self.1.clone().map_or(Ok(lines), Err)
        }

        fn recognize_rows(&self, _: &GrayImage) -> Result<Vec<Line>, OcrError> {
            Ok(Vec::new())
        }
    }

    fn scan() -> Vec<u8> {
        picture::png(&GrayImage::from_raw(612, 792, lettering(SCANNED_TEXT)).unwrap()).unwrap()
    }

    /// The pictures stand at the start of a list's item.
    fn section(pictures: &[&[u8]], ocr: &Script) -> Page {
        let mut outline = Outline::new(Allowance::of_text(&[]));
        let mut reading = Reading::new(ocr, &|_| ());
        outline.start(Kind::Item);
        outline.set_marker("-");
        pictures.iter().for_each(|file| read(file, &mut outline, &mut reading));
        outline.text("See the scan.");
        let page = sections::cut(outline.finish().unwrap()).unwrap().remove(0);
        assert_sound(&page);
        page
    }

    #[test]
    fn a_pictures_table_and_doubt_reach_the_section_once() {
        let ocr = Script::default();
        let page = section(&[&scan(), &scan()], &ocr);
        let table = ["Table", "# 0:Item 1:Amount", "- 0:Deposit 1:7,400", "- 0:Rent 1:1,850"];
        assert_eq!(blocks(&page), [&table[..], &["Item {-} See the scan."]].concat());
        assert_eq!(stretches(&page), ["Doubtful 7,400"]);
        assert_eq!((ocr.0.get(), page.structure.is_partial), (1, false));
    }

    fn emf(millimetres: i32) -> Vec<u8> {
        let header = [1, 88, 0, 0, 0, 0, 0, 0, 100 * millimetres, 100 * millimetres];
        [header.map(i32::to_le_bytes).as_flattened(), b" EMF"].concat()
    }

    #[test]
    fn icons_and_pictures_without_print_cost_no_ocr() {
        let icon = GrayImage::from_fn(32, 32, |x, _| [(x % 8 * 32) as u8].into());
        let sky = GrayImage::from_fn(600, 400, |_, y| [(y / 2) as u8].into());
        let [icon, sky] = [icon, sky].map(|image| picture::png(&image).unwrap());
        let ocr = Script::default();
        let page = section(&[&icon, &sky, &emf(8), b"<svg><path/></svg>"], &ocr);
        assert_eq!(
            (&*page.text, page.structure.is_partial, ocr.0.get()),
            ("- See the scan.", false, 0)
        );
    }

    #[test]
    fn a_picture_that_may_hold_text_and_cannot_be_read_leaves_its_section_partly_read() {
        let ocr = Script(Cell::new(0), Some(OcrError::Missing));
        for file in [&scan()[..], &scan()[..200], &emf(120), b"<svg><text>Due</text></svg>"] {
            assert!(section(&[file], &ocr).structure.is_partial);
        }
    }
}
