//! Which of a page's glyphs a person sees. The order of painting settles nearly all of them, and
//! only for the rest is the page drawn and looked at.

use std::{cell::LazyCell, mem};

use hayro::kurbo::Rect;
use image::GrayImage;

use super::{
    marks::{Colour, Form, Marks, area_of},
    recorder::{Ink, Recording},
};
use crate::print::Glyph;

pub(super) const PIXELS_PER_POINT: f64 = 2.0;
const PAPER: Colour = [255; 3];
/// Between the lightest and the darkest pixel of a place that shows nothing, out of 255.
const FAINTEST: u8 = 16;
const BLACK: u8 = 36;
/// In points. No screen shows smaller type as more than a speck.
const SMALLEST: f32 = 0.9;
const MOST_OVERTYPED: usize = 200;
const REDACTED: &str = "[redacted]";

/// What a page holds and doesn't show.
#[derive(Debug, Default, Clone, Copy)]
pub(super) struct Unseen {
    pub is_redacted: bool,
    pub is_hidden: bool,
    /// This alone is kept.
    pub has_scanners_text: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Sight {
    Seen,
    Hidden,
    Redacted,
    /// It is hidden, or redacted if what covers it is black.
    Covered,
    /// It is seen if the page shows anything in its place.
    Unsure,
    /// A scanner's reading of the picture. It is seldom quite in its place, so it counts unless
    /// that place is blacked out.
    Layer,
}

/// Takes out what can't be seen. `draw` gives the page at [`PIXELS_PER_POINT`] or less.
pub(super) fn keep_seen(recording: &mut Recording, draw: impl FnOnce() -> GrayImage) -> Unseen {
    let invisible = recording.inks.iter().filter(|ink| ink.is_invisible).count();
    let page = Scene {
        marks: &recording.marks,
        area: recording.page.area(),
        is_scan: recording.image_cover > 0.5,
        has_outlines: recording.has_outlines(),
        is_mostly_invisible: invisible * 2 > recording.inks.len(),
    };
    let painted = recording.glyphs.iter().zip(mem::take(&mut recording.inks));
    let mut sights: Vec<Sight> = painted.map(|(glyph, ink)| page.judge(glyph, ink)).collect();
    if sights.iter().all(|&sight| sight == Sight::Seen) {
        return Unseen::default();
    }
    let has_scanners_text = sights.contains(&Sight::Layer);

    let image = LazyCell::new(draw);
    let mut start = 0;
    for word in recording.glyphs.chunk_by(Glyph::is_in_one_word_with) {
        let mut rest = word;
        for sights in sights[start..start + word.len()].chunk_by_mut(|a, b| a == b) {
            let (glyphs, after) = rest.split_at(sights.len());
            if let sight @ (Sight::Covered | Sight::Unsure | Sight::Layer) = sights[0] {
                sights.fill(look(glyphs, sight, &image, recording.page));
            }
            rest = after;
        }
        start += word.len();
    }
    Unseen { has_scanners_text, ..leave_out(&mut recording.glyphs, &sights) }
}

struct Scene<'a> {
    marks: &'a Marks,
    area: f64,
    is_scan: bool,
    has_outlines: bool,
    is_mostly_invisible: bool,
}

impl Scene<'_> {
    fn judge(&self, glyph: &Glyph, Ink { coat, is_invisible }: Ink) -> Sight {
        let core = area_of(glyph.core());
        let centre = core.center();
        let (mut is_unsure, mut is_under_scan, mut ground) = (false, false, None);
        for patch in self.marks.near(centre).filter(|patch| patch.area.contains(centre)) {
            if patch.coat.turn < coat.turn {
                ground = Some(patch);
                break;
            }
            if !patch.area.contains_rect(core) {
                continue;
            }
            match (patch.form, patch.coat.is_opaque) {
                (Form::Box, true) if patch.coat.is_black() => return Sight::Redacted,
                (Form::Box, true) => return Sight::Hidden,
                (Form::Picture, _) if self.is_scan => is_under_scan = true,
                (Form::Picture, true) if !is_invisible => return Sight::Covered,
                // A watermark lets the text through.
                (Form::Picture, false) if patch.area.area() > 0.1 * self.area => {}
                (_, is_opaque) => {
                    is_unsure |= is_opaque || patch.coat.colour.is_none() || patch.coat.is_dark();
                }
            }
        }

        let is_on = |form: Form| ground.is_some_and(|patch| patch.form == form);
        if is_invisible {
            let is_pictured = is_on(Form::Picture) || is_unsure || is_under_scan;
            let is_of_scan = is_pictured || self.is_scan || self.has_outlines;
            let has_figure = || self.marks.near(centre).any(|patch| patch.form == Form::Figure);
            return if self.is_mostly_invisible && is_of_scan {
                Sight::Layer
            } else if is_pictured || has_figure() {
                Sight::Unsure
            } else {
                Sight::Hidden
            };
        }
        if glyph.size < SMALLEST {
            return Sight::Hidden;
        }
        let is_plain = ground.map_or(!self.marks.is_crowded(centre), |patch| {
            patch.form == Form::Box && patch.coat.is_opaque
        });
        let blends =
            ground.map_or(Some(PAPER), |it| it.coat.colour).is_some_and(|it| coat.is_like(it));
        if is_under_scan {
            Sight::Layer
        } else if blends && is_plain && !is_unsure {
            if coat.is_black() { Sight::Redacted } else { Sight::Hidden }
        } else if is_unsure || blends || !is_plain && coat.is_light() {
            Sight::Unsure
        } else {
            Sight::Seen
        }
    }
}

/// Judges a word as one, since a dot or a narrow letter may leave its own place blank.
fn look(word: &[Glyph], sight: Sight, image: &GrayImage, page: Rect) -> Sight {
    let scale = f64::from(image.width()) / page.width();
    let tones = word.iter().map(|it| even_tone(image, area_of(it.body()).scale_from_origin(scale)));
    let (blank, black) = tones
        .flatten()
        .fold((0, 0), |(blank, black), tone| (blank + 1, black + usize::from(tone < BLACK)));
    if black * 2 > word.len() && (sight != Sight::Layer || black > 1) {
        Sight::Redacted
    } else if sight == Sight::Covered || sight == Sight::Unsure && blank == word.len() {
        Sight::Hidden
    } else {
        Sight::Seen
    }
}

/// The tone of an area that has only one.
fn even_tone(image: &GrayImage, area: Rect) -> Option<u8> {
    let area = area.expand();
    let columns = area.x0 as u32..(area.x1 as u32).min(image.width());
    let (mut darkest, mut lightest) = (u8::MAX, u8::MIN);
    for y in area.y0 as u32..(area.y1 as u32).min(image.height()) {
        for tone in columns.clone().map(|x| image.get_pixel(x, y)[0]) {
            (darkest, lightest) = (darkest.min(tone), lightest.max(tone));
            if lightest - darkest > FAINTEST {
                return None;
            }
        }
    }
    Some(darkest).filter(|_| darkest <= lightest)
}

/// A redaction leaves a word in its place, so that the sentence doesn't close up around it.
fn leave_out(glyphs: &mut Vec<Glyph>, sights: &[Sight]) -> Unseen {
    let mut unseen = Unseen::default();
    let mut kept: Vec<Glyph> = Vec::with_capacity(glyphs.len());
    let mut last = Sight::Seen;
    let mut covered: Vec<Glyph> = Vec::new();
    for (mut glyph, &sight) in glyphs.drain(..).zip(sights) {
        match (sight, kept.last_mut()) {
            (Sight::Hidden, _) => {
                unseen.is_hidden |= glyph.text.contains(char::is_alphanumeric);
                covered.extend((glyph.spaced && covered.len() < MOST_OVERTYPED).then_some(glyph));
            }
            (Sight::Redacted, Some(mark)) if last == sight && mark.is_beside(&glyph) => {
                (mark.left, mark.right) = (mark.left.min(glyph.left), mark.right.max(glyph.right));
            }
            (Sight::Redacted, _) => {
                unseen.is_redacted = true;
                kept.push(Glyph { text: REDACTED.into(), ..glyph });
            }
            (_, before) => {
                // What is typed over a word starts a word, though it is seldom quite in its place.
                if !before.is_some_and(|before| before.is_beside(&glyph)) {
                    glyph.spaced |= covered.iter().any(|word| word.is_beside(&glyph));
                }
                kept.push(glyph);
            }
        }
        last = sight;
    }
    *glyphs = kept;
    unseen
}
