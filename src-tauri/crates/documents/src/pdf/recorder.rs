//! A drawing surface that notes each glyph and its place, and paints nothing.

use std::{mem, panic, sync::atomic::Ordering};

use hayro::{
    hayro_interpret::{
        BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
        InterpreterCache, InterpreterSettings, RenderContent, SoftMask, TransformExt,
        font::{Glyph as PdfGlyph, GlyphRun, PositionedGlyph},
        hayro_cmap::{BfString, WritingMode},
        interpret_page,
    },
    hayro_syntax::{
        object::{Dict, Object, Stream},
        page::Page,
    },
    kurbo::{Affine, BezPath, Point, Rect, Shape, Vec2},
};

use super::{collections::Collections, forms, rules::Rules, strings, watched_settings};
use crate::{
    DocumentError, Limit,
    allowance::Allowance,
    limits::MAX_PAGE_GLYPHS,
    print::{Glyph, writing},
};

/// Glyphs are measured in thousandths of an em.
const UNITS: f64 = 1000.0;
/// Text that leans by less than this many degrees is upright text on a crooked scan.
const SKEW: f64 = 8.0;
/// `ActualText` for more glyphs than this describes a figure or a formula, and has no one place.
const LONGEST_CLUSTER: usize = 12;

#[derive(Default)]
pub(super) struct Recording {
    pub glyphs: Vec<Glyph>,
    /// Glyphs whose font doesn't say which character they are.
    pub unknown_glyphs: usize,
    /// The share of the page that is under images. Overlaps count twice.
    pub image_cover: f64,
    pub shapes: usize,
    /// Invisible text, which is how a scanner stores its own OCR.
    pub has_hidden_text: bool,
    /// Part of the page could not be loaded.
    pub damaged: bool,
}

/// Keeps one document's fonts from page to page.
#[derive(Default)]
pub(super) struct Recorder<'a> {
    cache: InterpreterCache<'a>,
    collections: Collections,
}

impl<'a> Recorder<'a> {
    /// A page that goes past a limit while it is drawn unwinds, with its `DocumentError`.
    pub fn record(
        &mut self,
        page: &'a Page<'a>,
        allowance: Allowance,
    ) -> Result<Recording, DocumentError> {
        let (width, height) = page.render_dimensions();
        let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
        let to_page = page.initial_transform(true).to_kurbo();
        let (settings, warned) = watched_settings();
        self.collections.learn(page, &settings);

        let mut surface = Surface::new(bounds, &self.collections, allowance);
        for render_content in [RenderContent::PAGE, RenderContent::ANNOTATIONS] {
            surface.overlaid = render_content == RenderContent::ANNOTATIONS;
            let settings = InterpreterSettings { render_content, ..settings.clone() };
            let mut context = Context::new(to_page, bounds, &self.cache, page.xref(), settings);
            interpret_page(page, &mut context, &mut surface);
        }

        let mut recording = surface.recording;
        surface.rules.part_cells(&mut recording.glyphs);
        forms::add_values(page, to_page, &mut recording.glyphs, surface.allowance)?;
        recording.damaged = is_content_lost(page) || warned.load(Ordering::Relaxed);
        Ok(recording)
    }
}

/// Whether the page names a stream of content that is missing, or has bytes and decodes to none.
fn is_content_lost(page: &Page) -> bool {
    /// Longer than nothing at all, compressed and encrypted.
    const LONGEST_EMPTY: usize = 48;
    let is_lost = |stream: &Stream| {
        stream.raw_data().len() > LONGEST_EMPTY
            && stream.decoded_data().unwrap_or_default().is_empty()
    };
    match page.raw().get::<Object>("Contents") {
        Some(Object::Stream(stream)) => {
            page.page_stream().is_none_or(<[u8]>::is_empty) && is_lost(&stream)
        }
        Some(Object::Array(parts)) => {
            let whole = parts.iter::<Stream>().filter(|part| !is_lost(part));
            whole.count() < parts.raw_iter().count()
        }
        _ => page.raw().get_ref("Contents").is_some(),
    }
}

struct Surface<'c> {
    recording: Recording,
    allowance: Allowance,
    collections: &'c Collections,
    page: Rect,
    clips: Vec<Rect>,
    rules: Rules,
    /// For each open span of marked content: its `ActualText`, and the glyphs drawn before it.
    spans: Vec<(Option<String>, usize)>,

    overlaid: bool,
    after_space: bool,
    /// Whether the last run that could tell was in a substitute font.
    substituted: bool,
}

impl<'c> Surface<'c> {
    fn new(page: Rect, collections: &'c Collections, allowance: Allowance) -> Self {
        Self {
            recording: Recording::default(),
            allowance,
            collections,
            page,
            clips: Vec::new(),
            rules: Rules::default(),
            spans: Vec::new(),

            overlaid: false,
            after_space: false,
            substituted: false,
        }
    }

    /// hayro can't be told to stop, and forms inside forms can draw without end.
    fn pay_for(&mut self, text: &str) {
        let has_room = Limit::PageText.check(self.recording.glyphs.len() < MAX_PAGE_GLYPHS);
        if let Err(past_limit) = has_room.and(self.allowance.spend(text.len())) {
            panic::resume_unwind(Box::new(past_limit));
        }
    }

    fn visible(&self) -> Rect {
        self.clips.last().copied().unwrap_or(self.page)
    }

    fn text_of(&self, glyph: &PdfGlyph) -> Option<String> {
        let mut text = String::new();
        match glyph.as_unicode().or_else(|| self.collections.look_up(glyph))? {
            BfString::Char(c) if c.is_control() && !c.is_whitespace() => return None,
            BfString::Char(c) => writing::push_plain(&mut text, c),
            BfString::String(all) => all.chars().for_each(|c| writing::push_plain(&mut text, c)),
        }
        let meaningless = |c| matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{fffd}'..='\u{ffff}');
        (!text.contains(meaningless)).then_some(text)
    }

    /// hayro stretches a substitute font's glyphs to the declared widths, which a run's transforms
    /// don't tell apart from scaled text. The distances between its glyphs do.
    fn note_substitution(&mut self, placed: &[Placed]) {
        let misfit = |scale: fn(&Placed) -> f64| -> f64 {
            let error = |pair: &[Placed]| {
                let step = pair[1].origin.distance(pair[0].origin);
                (step - pair[0].width * scale(&pair[0])).abs().min(0.2 * pair[0].up.hypot())
            };
            placed.windows(2).map(error).sum()
        };
        let is_stretched =
            |glyph: &Placed| (glyph.along.hypot() / glyph.height() - 1.0).abs() > 0.01;
        if placed.len() > 1 && placed.iter().any(is_stretched) {
            self.substituted = misfit(Placed::height) < misfit(|glyph| glyph.along.hypot());
        }
    }
}

/// A glyph's em square on the page.
struct Placed {
    origin: Point,
    along: Vec2,
    up: Vec2,
    /// The advance, in ems.
    width: f64,
}

impl Placed {
    fn new(glyph: &PositionedGlyph, to_page: Affine) -> Self {
        let [a, b, c, d, x, y] = (to_page * glyph.transform()).as_coeffs();
        let width = match &**glyph {
            PdfGlyph::Outline(outline) => outline.advance_width(),
            PdfGlyph::Type3(drawn) => drawn.advance_width(),
        };
        Self {
            origin: Point::new(x, y),
            along: Vec2::new(a, b) * UNITS,
            up: Vec2::new(c, d) * UNITS,
            width: width.map_or(0.5, |width| f64::from(width).abs() / UNITS),
        }
    }

    fn height(&self) -> f64 {
        self.along.normalize().cross(self.up).abs()
    }
}

fn angle_of(direction: Vec2) -> i16 {
    if direction.y == 0.0 && direction.x > 0.0 {
        return 0;
    }
    let degrees = direction.atan2().to_degrees();
    let square = (degrees / 90.0).round() * 90.0;
    let snapped = if (degrees - square).abs() < SKEW { square } else { degrees.round() };
    (snapped as i16).rem_euclid(360)
}

impl<'a> Device<'a> for Surface<'_> {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        let placed: Vec<_> =
            run.glyphs().iter().map(|glyph| Placed::new(glyph, props.transform)).collect();
        // Text that overflows its cell is kept. Text that a crop hides altogether is not.
        let visible = self.visible();
        let shows = |glyph: &Placed| {
            visible.contains(glyph.origin + 0.3 * glyph.up + 0.5 * glyph.width * glyph.along)
        };
        if !placed.iter().any(shows) {
            return;
        }
        self.recording.has_hidden_text |= matches!(mode, DrawMode::Invisible);
        self.note_substitution(&placed);

        // A Type 3 font's em can be any size, but its letters are about half an em wide.
        let mean_width = placed.iter().map(|glyph| glyph.width).sum::<f64>() / placed.len() as f64;
        let is_drawn =
            matches!(run.glyphs().first().map(|glyph| &**glyph), Some(PdfGlyph::Type3(_)));
        let odd_em = is_drawn && mean_width > 0.0 && !(0.15..1.5).contains(&mean_width);
        let em = if odd_em { 2.0 * mean_width } else { 1.0 };

        for (glyph, place) in run.glyphs().iter().zip(&placed) {
            let size = em * place.height();
            let described = matches!(self.spans.last(), Some((Some(_), _)));
            let Some(text) = self.text_of(glyph).or_else(|| described.then(String::new)) else {
                self.recording.unknown_glyphs += 1;
                continue;
            };
            if text.starts_with(' ') && text.trim().is_empty() {
                self.after_space = true;
                continue;
            }
            let (direction, origin, advance) = if run.writing_mode() == WritingMode::Vertical {
                (-place.up, place.origin + 0.88 * place.up + 0.2 * place.along, size)
            } else {
                let scale = if self.substituted { place.height() } else { place.along.hypot() };
                (place.along, place.origin, place.width * scale)
            };
            if size > 0.1 && size.is_finite() && advance.is_finite() && origin.is_finite() {
                self.pay_for(&text);
                let origin = (origin.x as f32, origin.y as f32);
                let glyph =
                    Glyph::at(text, angle_of(direction), origin, advance as f32, size as f32);
                let spaced = mem::take(&mut self.after_space);
                self.recording.glyphs.push(Glyph { spaced, overlaid: self.overlaid, ..glyph });
            }
        }
    }

    fn begin_marked_content(&mut self, _tag: &[u8], properties: Option<&Dict<'_>>) {
        let actual = properties.and_then(|properties| strings::text(properties, "ActualText"));
        self.pay_for(actual.as_deref().unwrap_or_default());
        self.spans.push((actual, self.recording.glyphs.len()));
    }

    fn end_marked_content(&mut self) {
        let Some((Some(actual), start)) = self.spans.pop() else { return };
        let glyphs = &mut self.recording.glyphs;
        let Some([first, rest @ ..]) = glyphs.get_mut(start..) else { return };
        let one_line =
            rest.iter().all(|glyph| (glyph.baseline - first.baseline).abs() < 0.8 * first.size);
        if rest.len() < LONGEST_CLUSTER && one_line && !actual.trim().is_empty() {
            first.left = rest.iter().map(|glyph| glyph.left).fold(first.left, f32::min);
            first.right = rest.iter().map(|glyph| glyph.right).fold(first.right, f32::max);
            first.text.clear();
            actual.trim().chars().for_each(|c| writing::push_plain(&mut first.text, c));
            glyphs.truncate(start + 1);
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let pixels = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        let shown = props.transform.transform_rect_bbox(pixels).intersect(self.visible());
        self.recording.image_cover += shown.area() / self.page.area();
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        match mode {
            DrawMode::Fill(_) => {
                self.rules.add_shape(props.transform.transform_rect_bbox(path.control_box()))
            }
            _ => self.rules.add_strokes(path, props.transform),
        }
        // A single path can hold the outlines of a whole paragraph.
        self.recording.shapes += 1 + path.elements().len() / 50;
    }

    fn draw_rect(&mut self, rect: &Rect, props: DrawProps<'a>, mode: &DrawMode) {
        match mode {
            DrawMode::Fill(_) => self.rules.add_shape(props.transform.transform_rect_bbox(*rect)),
            _ => self.rules.add_strokes(&rect.to_path(0.1), props.transform),
        }
        self.recording.shapes = self.recording.shapes.max(1);
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.push_clip_rect(&clip.path.bounding_box());
    }

    fn push_clip_rect(&mut self, rect: &Rect) {
        self.clips.push(self.visible().intersect(rect.abs()));
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode) {}

    fn pop_transparency_group(&mut self) {}
}
