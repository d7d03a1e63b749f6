//! Whether a page's own text is the whole of it. The rest is read by OCR: all of a scan, and the
//! pictures on a page of text.

use std::{collections::HashSet, sync::atomic::Ordering};

use hayro::{hayro_interpret::InterpreterSettings, hayro_syntax::page::Page, kurbo::Rect};

use super::{drawing, legibility, marks::area_of, recorder::Recording, sight::Unseen, strikes};
use crate::{
    Source,
    extract::Reading,
    ocr, picture,
    print::{Glyph, Sheet},
    symbols::UNREAD,
};

/// A page with fewer characters has only a stamp, a caption or a page number.
const FEW_CHARACTERS: usize = 150;
/// A court's or a records office's stamp on a scan is no longer than this.
const LONGEST_STAMP: usize = 400;
/// So many glyphs with no character can be bullets and parts of formulas. More are lost text.
const MOST_UNKNOWN_GLYPHS: usize = 40;
const OCR_PIXELS_PER_POINT: f64 = 300.0 / 72.0;
/// In points. A smaller picture is an icon or a logo.
const SMALLEST: (f64, f64) = (100.0, 10.0);
/// More on one page are read as one.
const MOST_PICTURES: usize = 6;

/// The pictures that a document has shown so far. A letterhead is read where it first stands.
#[derive(Default)]
pub(super) struct Pictured(HashSet<u128>);

impl Pictured {
    pub fn complete(
        &mut self,
        page: &Page,
        mut recording: Recording,
        unseen: Unseen,
        reading: &mut Reading,
    ) -> Sheet {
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
            let mut is_partial = recording.damaged;
            for area in areas {
                is_partial |= read_picture(page, area, &mut recording.glyphs, reading).is_none();
            }
            let mut sheet = Sheet::new(size, Source::Text, recording.glyphs);
            sheet.is_partial |= is_partial;
            return sheet;
        }
        if count == 0 && !is_garbled && cover == 0.0 && recording.shapes == 0 {
            let source = if recording.damaged { Source::Unreadable } else { Source::Blank };
            return Sheet::without_text(size, source);
        }
        read_whole(page, recording, is_garbled, few && (is_scan || count == 0), reading)
    }

    /// The places of the pictures that may hold text of their own.
    fn new_areas(&mut self, recording: &Recording) -> Vec<Rect> {
        let mut areas: Vec<Rect> = Vec::new();
        for &(area, key) in &recording.pictures {
            if !self.0.insert(key) || is_background(area, &recording.glyphs) {
                continue;
            }
            // Printer drivers cut a picture into strips.
            match areas.iter_mut().find(|other| other.overlaps(area.inflate(1.0, 1.0))) {
                Some(other) => *other = other.union(area),
                None => areas.push(area),
            }
        }
        areas.retain(|area| area.width() >= SMALLEST.0 && area.height() >= SMALLEST.1);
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

/// `None` if it may hold words that could not be read.
fn read_picture(
    page: &Page,
    area: Rect,
    glyphs: &mut Vec<Glyph>,
    reading: &mut Reading,
) -> Option<()> {
    reading.start_ocr();
    let width = (area.width() * OCR_PIXELS_PER_POINT) as u32;
    let image = drawing::draw(page, area, width, &InterpreterSettings::default()).into_luma8();
    if !ocr::may_hold_print(&image) {
        return Some(());
    }
    let mut words = reading.recognize(&image, (area.width() as f32, area.height() as f32))?;
    words.iter_mut().for_each(|word| word.shift(area.x0 as f32, area.y0 as f32));
    add_words(words, glyphs);
    Some(())
}

/// `is_all_pictured` if the page's own text is nothing, or only a stamp.
fn read_whole(
    page: &Page,
    recording: Recording,
    is_garbled: bool,
    is_all_pictured: bool,
    reading: &mut Reading,
) -> Sheet {
    let Recording { mut glyphs, marks, damaged, page: whole, .. } = recording;
    let size = page.render_dimensions();
    reading.start_ocr();
    let (settings, warned) = drawing::watched_settings();
    let width = (whole.width() * OCR_PIXELS_PER_POINT) as u32;
    let image = drawing::draw(page, whole, width, &settings).into_luma8();
    if glyphs.is_empty() && picture::is_blank(&image) {
        let lost = is_garbled || damaged || warned.load(Ordering::Relaxed);
        return Sheet::without_text(size, if lost { Source::Unreadable } else { Source::Blank });
    }
    let (source, is_partial) = match reading.recognize(&image, size) {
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
}
