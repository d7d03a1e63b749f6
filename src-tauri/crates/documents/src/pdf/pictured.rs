//! Whether a page's own text is the whole of it. The rest is read by OCR: all of a scan, and the
//! pictures on a page of text.

use std::{collections::HashSet, hash::BuildHasher, sync::atomic::Ordering};

use hayro::{hayro_interpret::InterpreterSettings, hayro_syntax::page::Page, kurbo::Rect};
use image::GrayImage;

use super::{drawing, legibility, marks::area_of, recorder::Recording, sight::Unseen, strikes};
use crate::{
    Source,
    extract::Reading,
    ocr::Subject,
    picture,
    print::{Glyph, Sheet},
    sheets::Draft,
    symbols::UNREAD,
};

/// A page with fewer characters has only a stamp, a caption or a page number.
const FEW_CHARACTERS: usize = 150;
/// A court's or a records office's stamp on a scan is no longer than this.
const LONGEST_STAMP: usize = 400;
/// So many glyphs with no character can be bullets and parts of formulas. More are lost text.
const MOST_UNKNOWN_GLYPHS: usize = 40;
const OCR_PIXELS_PER_POINT: f64 = 300.0 / 72.0;
/// In points. A smaller picture is an icon or a logo, unless it has the shape of a word.
const SMALLEST: (f64, f64) = (100.0, 10.0);
const SMALLEST_WORD: (f64, f64) = (25.0, 8.0);
/// More on one page are read as one.
const MOST_PICTURES: usize = 6;

/// The pictures that a document has shown so far. A letterhead is read where it first stands.
#[derive(Default)]
pub(super) struct Pictured {
    objects: HashSet<u128>,
    /// The hashes of their pixels, since some programs store a picture anew for each page.
    drawn: HashSet<u64>,
}

impl Pictured {
    pub fn complete(
        &mut self,
        page: &Page,
        mut recording: Recording,
        unseen: Unseen,
        reading: &Reading,
    ) -> Draft {
        let size = page.render_dimensions();
        let glyphs = &mut recording.glyphs;
        let unknown = glyphs.iter().filter(|glyph| is_unread(glyph)).count();
        let is_garbled =
            unknown * 4 > glyphs.len() && unknown > 2 || legibility::is_gibberish(glyphs);
        if is_garbled {
            glyphs.clear();
        }
        let (count, cover) = (glyphs.len(), recording.image_cover);
        let few = count < FEW_CHARACTERS;
        let is_scan = cover > 0.5 && (few || count < LONGEST_STAMP && !unseen.has_scanners_text);
        let has_gaps = unknown > MOST_UNKNOWN_GLYPHS.max(count / 30);
        let has_more = is_scan || has_gaps || few && (cover > 0.2 || recording.has_outlines());
        if count > 0 && !has_more {
            let areas =
                if unseen.has_scanners_text { Vec::new() } else { self.new_areas(&recording) };
            let figures = areas.into_iter().filter_map(|area| {
                reading.start_ocr();
                let image = draw(page, area, &InterpreterSettings::default());
                self.drawn.insert(self.drawn.hasher().hash_one(&image)).then_some((area, image))
            });
            return with_figures(size, recording, figures.collect());
        }
        if count == 0 && !is_garbled && cover == 0.0 && recording.shapes == 0 {
            let source = if recording.damaged { Source::Unreadable } else { Source::Blank };
            return Draft::Done(Sheet::without_text(size, source));
        }
        read_whole(page, recording, is_garbled, few && (is_scan || count == 0), reading)
    }

    /// The places of the pictures that may hold text of their own.
    fn new_areas(&mut self, recording: &Recording) -> Vec<Rect> {
        let mut areas: Vec<Rect> = Vec::new();
        for &(area, key) in &recording.pictures {
            if !self.objects.insert(key) || is_background(area, &recording.glyphs) {
                continue;
            }
            // Printer drivers cut a picture into strips.
            match areas.iter_mut().find(|other| other.overlaps(area.inflate(1.0, 1.0))) {
                Some(other) => *other = other.union(area),
                None => areas.push(area),
            }
        }
        areas.retain(|area| {
            let least = if area.width() >= 2.5 * area.height() { SMALLEST_WORD } else { SMALLEST };
            area.width() >= least.0 && area.height() >= least.1
        });
        if areas.len() > MOST_PICTURES {
            areas = areas.into_iter().reduce(|all, area| all.union(area)).into_iter().collect();
        }
        areas
    }
}

fn is_unread(glyph: &Glyph) -> bool {
    glyph.text.starts_with(UNREAD)
}

fn is_background(area: Rect, glyphs: &[Glyph]) -> bool {
    let on_it = glyphs.iter().filter(|glyph| area.contains(area_of(glyph.core()).center()));
    let inked: f32 = on_it.map(|glyph| (glyph.right - glyph.left) * glyph.size).sum();
    f64::from(inked) > 0.05 * area.area()
}

/// The page's own text is exact, so OCR adds only what that lacks. Tells whether that was anything.
fn add_words(mut words: Vec<Glyph>, glyphs: &mut Vec<Glyph>) -> bool {
    words.retain(|word| !glyphs.iter().any(|glyph| !is_unread(glyph) && word.covers(glyph)));
    glyphs.retain(|glyph| !is_unread(glyph) || !words.iter().any(|word| word.covers(glyph)));
    glyphs.extend_from_slice(&words);
    !words.is_empty()
}

fn draw(page: &Page, area: Rect, settings: &InterpreterSettings) -> GrayImage {
    drawing::draw(page, area, (area.width() * OCR_PIXELS_PER_POINT) as u32, settings).into_luma8()
}

fn with_figures(size: (f32, f32), recording: Recording, figures: Vec<(Rect, GrayImage)>) -> Draft {
    let Recording { mut glyphs, damaged, .. } = recording;
    let sheet = move |glyphs, is_partial: bool| {
        let mut sheet = Sheet::new(size, Source::Text, glyphs);
        sheet.is_partial |= is_partial || damaged;
        sheet
    };
    if figures.is_empty() {
        return Draft::Done(sheet(glyphs, false));
    }
    let read = move |reading: &mut Reading| {
        let mut is_partial = false;
        for (area, image) in figures {
            let size = (area.width() as f32, area.height() as f32);
            let words = reading.recognize(&image, size, Subject::Figure);
            is_partial |= words.is_none();
            let mut words = words.unwrap_or_default();
            words.iter_mut().for_each(|word| word.shift(area.x0 as f32, area.y0 as f32));
            add_words(words, &mut glyphs);
        }
        sheet(glyphs, is_partial)
    };
    Draft::ForOcr(size, Box::new(read))
}

/// `is_all_pictured` if the page's own text is nothing, or only a stamp.
fn read_whole(
    page: &Page,
    recording: Recording,
    is_garbled: bool,
    is_all_pictured: bool,
    reading: &Reading,
) -> Draft {
    let Recording { mut glyphs, marks, damaged, page: whole, .. } = recording;
    let size = page.render_dimensions();
    reading.start_ocr();
    let (settings, warned) = drawing::watched_settings();
    let image = draw(page, whole, &settings);
    if glyphs.is_empty() && picture::is_blank(&image) {
        let lost = is_garbled || damaged || warned.load(Ordering::Relaxed);
        let source = if lost { Source::Unreadable } else { Source::Blank };
        return Draft::Done(Sheet::without_text(size, source));
    }
    let read = move |reading: &mut Reading| {
        let (source, is_partial) = match reading.recognize(&image, size, Subject::Page) {
            Some(mut words) => {
                strikes::mark(&mut words, &marks);
                (if add_words(words, &mut glyphs) { Source::Ocr } else { Source::Text }, damaged)
            }
            None if is_all_pictured => return Sheet::without_text(size, Source::Unreadable),
            None => (Source::Text, true),
        };
        let mut sheet = Sheet::new(size, source, glyphs);
        sheet.is_partial |= is_partial;
        sheet
    };
    Draft::ForOcr(size, Box::new(read))
}
