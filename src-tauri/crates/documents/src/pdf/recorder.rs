//! A drawing surface that notes each glyph and mark with its place, and paints nothing.

use std::{mem, panic, sync::atomic::Ordering};

use hayro::{
    hayro_interpret::{
        BlendMode, CacheKey, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
        InterpreterCache, InterpreterSettings, Paint, RenderContent, SoftMask, TransformExt,
        font::{Glyph as PdfGlyph, GlyphRun, PositionedGlyph},
        hayro_cmap::WritingMode,
        interpret_page,
    },
    hayro_syntax::{
        object::{Dict, Object, Stream},
        page::Page,
    },
    kurbo::{Affine, BezPath, Point, Rect, Shape, Vec2},
};

use super::{
    characters,
    drawing::{self, watched_settings},
    fonts::Fonts,
    marks::{self, Clip, Coat, Form, Marks, Patch},
    strings,
};
use crate::{
    Limit,
    allowance::Allowance,
    limits::MAX_PAGE_GLYPHS,
    print::{Glyph, writing},
    symbols::UNREAD,
};

/// Glyphs are measured in thousandths of an em.
const UNITS: f64 = 1000.0;
/// Text that leans by less than this many degrees is upright text on a crooked scan.
const SKEW: f64 = 8.0;
/// `ActualText` for more glyphs than this describes a figure or a formula, and has no one place.
const LONGEST_CLUSTER: usize = 12;

/// A page with more pictures is a map or a mosaic.
const MOST_PICTURES: usize = 2000;

pub(super) struct Recording {
    pub page: Rect,
    pub glyphs: Vec<Glyph>,
    /// How each glyph was painted, until what can't be seen is taken out.
    pub inks: Vec<Ink>,
    pub marks: Marks,
    /// Each with a key that is the same wherever it is drawn.
    pub pictures: Vec<(Rect, u128)>,
    /// The share of the page that is under images. Overlaps count twice.
    pub image_cover: f64,
    pub shapes: usize,
    /// Part of the page could not be loaded.
    pub damaged: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Ink {
    pub coat: Coat,
    /// It is not painted at all, which is how a scanner stores its own OCR.
    pub is_invisible: bool,
}

impl Recording {
    /// Text that was turned into outlines is one shape or more a word.
    pub fn has_outlines(&self) -> bool {
        self.shapes > 200
    }
}

/// Keeps one document's fonts from page to page.
#[derive(Default)]
pub(super) struct Recorder<'a> {
    cache: InterpreterCache<'a>,
    fonts: Fonts,
}

impl<'a> Recorder<'a> {
    /// A page that goes past a limit while it is drawn unwinds, with its `DocumentError`.
    pub fn record(&mut self, page: &'a Page<'a>, allowance: &mut Allowance) -> Recording {
        let bounds = drawing::whole(page);
        let to_page = page.initial_transform(true).to_kurbo();
        let (settings, warned) = watched_settings();
        self.fonts.learn(page, &settings);

        let mut surface = Surface::new(bounds, &self.fonts, allowance);
        for render_content in [RenderContent::PAGE, RenderContent::ANNOTATIONS] {
            surface.overlaid = render_content == RenderContent::ANNOTATIONS;
            let settings = InterpreterSettings { render_content, ..settings.clone() };
            let mut context = Context::new(to_page, bounds, &self.cache, page.xref(), settings);
            interpret_page(page, &mut context, &mut surface);
        }
        let damaged = is_content_lost(page) || warned.load(Ordering::Relaxed);
        Recording { damaged, ..surface.recording }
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
    allowance: &'c mut Allowance,
    fonts: &'c Fonts,
    clips: Vec<Clip>,
    /// For each open group, how much of what is under it it hides, with those around it.
    groups: Vec<Opacity>,
    /// For each open span of marked content: its `ActualText`, and the glyphs drawn before it.
    spans: Vec<(Option<String>, usize)>,
    turn: u32,
    overlaid: bool,
    after_space: bool,
    /// Whether the last run that could tell was in a substitute font.
    substituted: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Opacity {
    None,
    Some,
    Full,
}

impl Opacity {
    fn of(alpha: f32, is_masked: bool, blend: BlendMode) -> Self {
        match alpha {
            ..0.02 => Self::None,
            0.98.. if !is_masked && blend == BlendMode::Normal => Self::Full,
            _ => Self::Some,
        }
    }
}

impl<'c> Surface<'c> {
    fn new(page: Rect, fonts: &'c Fonts, allowance: &'c mut Allowance) -> Self {
        let recording = Recording {
            page,
            glyphs: Vec::new(),
            inks: Vec::new(),
            marks: Marks::new(page),
            pictures: Vec::new(),
            image_cover: 0.0,
            shapes: 0,
            damaged: false,
        };
        Self {
            recording,
            allowance,
            fonts,
            clips: Vec::new(),
            groups: Vec::new(),
            spans: Vec::new(),
            turn: 0,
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

    fn clip(&self) -> Clip {
        self.clips.last().copied().unwrap_or(Clip { area: self.recording.page, is_rectangle: true })
    }

    fn narrow_clip(&mut self, area: Rect, is_rectangle: bool) {
        let outer = self.clip();
        let is_rectangle = is_rectangle && outer.is_rectangle;
        self.clips.push(Clip { area: outer.area.intersect(area.abs()), is_rectangle });
    }

    /// The next layer of paint.
    fn ink(&mut self, colour: Option<marks::Colour>, opacity: Opacity) -> Ink {
        self.turn = self.turn.saturating_add(1);
        let opacity = self.groups.last().map_or(opacity, |&group| group.min(opacity));
        let coat = Coat { turn: self.turn, colour, is_opaque: opacity == Opacity::Full };
        Ink { coat, is_invisible: opacity == Opacity::None }
    }

    fn ink_of(&mut self, props: &DrawProps, mode: &DrawMode) -> Ink {
        let (colour, alpha) = match (&props.paint, mode) {
            (_, DrawMode::Invisible) => (None, 0),
            (Paint::Color(colour), _) => {
                let [red, green, blue, alpha] = colour.to_rgba().to_rgba8();
                (Some([red, green, blue]), alpha)
            }
            // It may have gaps.
            (Paint::Pattern(_), _) => (None, 128),
        };
        let alpha = f32::from(alpha) / 255.0;
        self.ink(colour, Opacity::of(alpha, props.soft_mask.is_some(), props.blend_mode))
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
        let visible = self.clip().area;
        let shows = |glyph: &Placed| {
            visible.contains(glyph.origin + 0.3 * glyph.up + 0.5 * glyph.width * glyph.along)
        };
        if !placed.iter().any(shows) {
            return;
        }
        let mut ink = self.ink_of(&props, mode);
        let symbols = self.fonts.symbols_of(&run.glyphs()[0]);
        self.note_substitution(&placed);

        // A Type 3 font's em can be any size, but its letters are about half an em wide.
        let mean_width = placed.iter().map(|glyph| glyph.width).sum::<f64>() / placed.len() as f64;
        let is_drawn =
            matches!(run.glyphs().first().map(|glyph| &**glyph), Some(PdfGlyph::Type3(_)));
        // Its glyphs may have colours of their own.
        ink.coat.colour = ink.coat.colour.filter(|_| !is_drawn);
        let odd_em = is_drawn && mean_width > 0.0 && !(0.15..1.5).contains(&mean_width);
        let em = if odd_em { 2.0 * mean_width } else { 1.0 };

        for (glyph, place) in run.glyphs().iter().zip(&placed) {
            let size = em * place.height();
            let described = matches!(self.spans.last(), Some((Some(_), _)));
            let unread = || if described { String::new() } else { UNREAD.into() };
            let text = characters::of(glyph, symbols, placed.len() == 1, self.fonts)
                .unwrap_or_else(unread);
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
                self.recording.inks.push(ink);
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
            self.recording.inks.truncate(start + 1);
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let pixels = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        let area = props.transform.transform_rect_bbox(pixels).intersect(self.clip().area);
        let is_solid = match &image {
            Image::Raster(it) => {
                !["SMask", "Mask"].iter().any(|key| it.stream().dict().contains_key(key))
            }
            Image::Stencil(_) => false,
        };
        let [a, b, c, d, ..] = props.transform.as_coeffs();
        let fills_area =
            is_solid && self.clip().is_rectangle && (a * b).abs() + (c * d).abs() < 1e-9;
        let ink = self.ink(None, if fills_area { Opacity::Full } else { Opacity::Some });
        let Recording { marks, pictures, image_cover, page, .. } = &mut self.recording;
        if !ink.is_invisible && area.is_finite() && !area.is_zero_area() {
            *image_cover += area.area() / page.area();
            marks.add_patch(Patch { form: Form::Picture, area, coat: ink.coat });
            if pictures.len() < MOST_PICTURES {
                pictures.push((area, image.cache_key()));
            }
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        let (Ink { coat, is_invisible }, clip) = (self.ink_of(&props, mode), self.clip());
        if is_invisible {
            return;
        }
        let marks = &mut self.recording.marks;
        if let DrawMode::Fill(_) | DrawMode::FillAndStroke(..) = mode {
            marks.fill(path, props.transform, clip, coat);
        }
        if let DrawMode::Stroke(pen) | DrawMode::FillAndStroke(_, pen) = mode {
            let width = f64::from(pen.line_width) * props.transform.determinant().abs().sqrt();
            marks.stroke(path, props.transform, width, clip, coat);
        }
        // A single path can hold the outlines of a whole paragraph.
        self.recording.shapes += 1 + path.elements().len() / 50;
    }

    fn draw_rect(&mut self, rect: &Rect, props: DrawProps<'a>, mode: &DrawMode) {
        let shapes = self.recording.shapes;
        self.draw_path(&rect.to_path(0.1), props, mode);
        self.recording.shapes = shapes.max(1);
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        let is_rectangle = marks::is_rectangle(clip.path.elements(), Affine::IDENTITY);
        self.narrow_clip(clip.path.bounding_box(), is_rectangle);
    }

    fn push_clip_rect(&mut self, rect: &Rect) {
        self.narrow_clip(*rect, true);
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn push_transparency_group(
        &mut self,
        alpha: f32,
        mask: Option<SoftMask<'a>>,
        blend: BlendMode,
    ) {
        let own = Opacity::of(alpha, mask.is_some(), blend);
        self.groups.push(self.groups.last().map_or(own, |&outer| outer.min(own)));
    }

    fn pop_transparency_group(&mut self) {
        self.groups.pop();
    }
}
