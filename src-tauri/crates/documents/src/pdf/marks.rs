//! What a page paints besides its text, in the order of painting.

use std::collections::VecDeque;

use hayro::kurbo::{Affine, BezPath, Line, PathEl, Point, Rect};

pub(super) type Colour = [u8; 3];

/// A filled shape that is thicker, in points, is no line but a cell's shading.
const THICKEST_LINE: f64 = 2.5;
/// A stroke that is wider is a marker pen's, and can hide text.
const THINNEST_PEN: f64 = 4.0;
/// A line that is drawn by hand strays this far from straight.
const WOBBLE: f64 = 3.0;
/// A page with more lines or outlines is a drawing.
const MOST_STROKES: usize = 20_000;
/// The page is cut into this many squares each way, and each keeps its topmost patches.
const SQUARES: usize = 32;
const DEEPEST: usize = 128;

/// When something was painted, and with what.
#[derive(Debug, Clone, Copy)]
pub(super) struct Coat {
    pub turn: u32,
    /// `None` for a picture or a pattern.
    pub colour: Option<Colour>,
    pub is_opaque: bool,
}

impl Coat {
    pub fn is_dark(&self) -> bool {
        self.colour.is_some_and(|colour| colour.iter().all(|&channel| channel < 90))
    }

    /// As a redaction is, and a design's dark band seldom.
    pub fn is_black(&self) -> bool {
        self.is_dark() && self.colour.is_some_and(|[red, ..]| self.is_like([red; 3]))
    }

    pub fn is_light(&self) -> bool {
        self.colour.is_some_and(|colour| colour.iter().all(|&channel| channel > 230))
    }

    /// Whether the eye can't tell it from this colour.
    pub fn is_like(&self, other: Colour) -> bool {
        self.colour.is_some_and(|own| own.iter().zip(other).all(|(a, b)| a.abs_diff(b) < 12))
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// It fills its whole area.
    Box,
    /// It fills some of its area.
    Figure,
    Picture,
}

/// Something that text can lie on or under.
#[derive(Debug, Clone, Copy)]
pub(super) struct Patch {
    pub form: Form,
    pub area: Rect,
    pub coat: Coat,
}

/// The part of the page that paint can reach.
#[derive(Clone, Copy)]
pub(super) struct Clip {
    pub area: Rect,
    pub is_rectangle: bool,
}

pub(super) struct Marks {
    page: Rect,
    squares: Vec<VecDeque<Patch>>,
    /// Each was drawn by itself, and not as a side of a shape.
    pub lines: Vec<(Line, Coat)>,
    /// Upright and level lines, sides included.
    pub rules: Vec<Rect>,
    /// Rectangles that were stroked.
    pub frames: Vec<Rect>,
    /// Around each stroke that is neither of those.
    pub scribbles: Vec<Rect>,
}

impl Marks {
    pub fn new(page: Rect) -> Self {
        Self {
            page,
            squares: vec![VecDeque::new(); SQUARES * SQUARES],
            lines: Vec::new(),
            rules: Vec::new(),
            frames: Vec::new(),
            scribbles: Vec::new(),
        }
    }

    /// The patches around a point, from the top down.
    pub fn near(&self, point: Point) -> impl Iterator<Item = &Patch> {
        let (column, row) = self.square(point);
        self.squares[row * SQUARES + column].iter()
    }

    /// Whether `near` may lack the lowest patches.
    pub fn is_crowded(&self, point: Point) -> bool {
        let (column, row) = self.square(point);
        self.squares[row * SQUARES + column].len() == DEEPEST
    }

    fn square(&self, point: Point) -> (usize, usize) {
        let index = |share: f64| ((share * SQUARES as f64) as usize).min(SQUARES - 1);
        (index(point.x / self.page.width()), index(point.y / self.page.height()))
    }

    pub fn add_patch(&mut self, patch: Patch) {
        let Rect { x0, y0, x1, y1 } = patch.area;
        if patch.area.width().min(patch.area.height()) < THICKEST_LINE {
            return;
        }
        let ((left, top), (right, bottom)) =
            (self.square((x0, y0).into()), self.square((x1, y1).into()));
        for row in top..=bottom {
            for square in &mut self.squares[row * SQUARES + left..=row * SQUARES + right] {
                square.truncate(DEEPEST - 1);
                square.push_front(patch);
            }
        }
    }

    fn fill_box(&mut self, area: Rect, clip: Clip, coat: Coat) {
        let form = if clip.is_rectangle { Form::Box } else { Form::Figure };
        self.fill_part(form, area.intersect(clip.area), coat);
    }

    pub fn fill(&mut self, path: &BezPath, to_page: Affine, clip: Clip, coat: Coat) {
        let is_single = parts(path).count() == 1;
        for part in parts(path) {
            let Some(area) = bounds(part, to_page) else { continue };
            // Of several parts, one may be a hole in another.
            if is_single && is_rectangle(part, to_page) {
                self.fill_box(area, clip, coat);
            } else {
                self.fill_part(Form::Figure, area.intersect(clip.area), coat);
            }
        }
    }

    fn fill_part(&mut self, form: Form, area: Rect, coat: Coat) {
        let Point { x, y } = area.center();
        if area.width() + area.height() == 0.0 {
            return;
        }
        if area.height() < THICKEST_LINE && area.width() > 2.0 * area.height() {
            self.add_line(Line::new((area.x0, y), (area.x1, y)), coat);
        } else if area.width() < THICKEST_LINE && area.height() > 2.0 * area.width() {
            self.add_line(Line::new((x, area.y0), (x, area.y1)), coat);
        } else {
            self.add_patch(Patch { form, area, coat });
        }
    }

    /// `pen` is the stroke's width on the page.
    pub fn stroke(&mut self, path: &BezPath, to_page: Affine, pen: f64, clip: Clip, coat: Coat) {
        for part in parts(path) {
            let Some(area) = bounds(part, to_page) else { continue };
            if !area.overlaps(clip.area) {
                continue;
            }
            if pen >= THINNEST_PEN {
                let area = area.inflate(pen / 2.0, pen / 2.0).intersect(clip.area);
                self.add_patch(Patch { form: Form::Figure, area, coat });
            } else if let Some(line) = chord(part, to_page) {
                self.add_line(line, coat);
            } else {
                let shapes = if is_rectangle(part, to_page) {
                    &mut self.frames
                } else {
                    &mut self.scribbles
                };
                push_some(shapes, area);
                let corners = points(part, to_page);
                let sides = corners.clone().zip(corners.clone().skip(1).chain(corners.take(1)));
                for ((from, to), step) in sides.zip(&part[1..]) {
                    if matches!(step, PathEl::LineTo(_) | PathEl::ClosePath) {
                        self.add_rule(Line::new(from, to));
                    }
                }
            }
        }
    }

    pub fn add_line(&mut self, line: Line, coat: Coat) {
        push_some(&mut self.lines, (line, coat));
        if !self.add_rule(line) {
            push_some(&mut self.scribbles, Rect::from_points(line.p0, line.p1));
        }
    }

    /// Tells whether the line is upright or level.
    fn add_rule(&mut self, line: Line) -> bool {
        let area = Rect::from_points(line.p0, line.p1);
        let is_square = area.width().min(area.height()) < 1.0;
        if is_square && area.width().max(area.height()) > 2.0 * THICKEST_LINE {
            push_some(&mut self.rules, area);
        }
        is_square
    }
}

fn push_some<T>(strokes: &mut Vec<T>, stroke: T) {
    if strokes.len() < MOST_STROKES {
        strokes.push(stroke);
    }
}

/// The pieces that are drawn without lifting the pen.
pub(super) fn parts(path: &BezPath) -> impl Iterator<Item = &[PathEl]> {
    let parts = path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
    parts.filter(|part| part.len() > 1)
}

fn points(part: &[PathEl], to_page: Affine) -> impl Iterator<Item = Point> + Clone {
    part.iter().filter_map(PathEl::end_point).map(move |point| to_page * point)
}

fn bounds(part: &[PathEl], to_page: Affine) -> Option<Rect> {
    let areas = points(part, to_page).map(|point| Rect::from_points(point, point));
    areas.reduce(|all, area| all.union(area)).filter(Rect::is_finite)
}

pub(super) fn is_rectangle(part: &[PathEl], to_page: Affine) -> bool {
    let is_straight = |step: &PathEl| !matches!(step, PathEl::QuadTo(..) | PathEl::CurveTo(..));
    let has_corner = |x: f64, y: f64| {
        points(part, to_page).any(|point| (point.x - x).abs() + (point.y - y).abs() < 0.2)
    };
    part.len() <= 6
        && part.iter().all(is_straight)
        && bounds(part, to_page).is_some_and(|Rect { x0, y0, x1, y1 }| {
            has_corner(x0, y0) && has_corner(x1, y0) && has_corner(x0, y1) && has_corner(x1, y1)
        })
}

/// From its first point to its last, if it is open and more or less straight.
fn chord(part: &[PathEl], to_page: Affine) -> Option<Line> {
    let line = Line::new(to_page * part.first()?.end_point()?, to_page * part.last()?.end_point()?);
    let length = line.length();
    let strays = |point: Point| {
        (line.p1 - line.p0).cross(point - line.p0).abs() / length > WOBBLE.min(length / 12.0)
    };
    (length > 0.0 && !points(part, to_page).any(strays)).then_some(line)
}

/// Left, top, right and bottom.
pub(super) fn area_of(edges: [f32; 4]) -> Rect {
    let [x0, y0, x1, y1] = edges.map(f64::from);
    Rect::new(x0, y0, x1, y1)
}

pub(super) fn edges_of(area: Rect) -> [f32; 4] {
    [area.x0, area.y0, area.x1, area.y1].map(|edge| edge as f32)
}
