//! What reviewers added to a page: comments, strikes and boxes. A viewer draws these even where the
//! file gives them no appearance.

use hayro::{
    hayro_syntax::{
        object::{self, Array, Dict, Name},
        page::Page,
    },
    kurbo::{Affine, Line, Point, Rect},
};

use super::{
    marks::{Coat, Colour, Form, Marks, Patch, edges_of},
    strings,
};
use crate::{DocumentError, allowance::Allowance, print::Comment};

const HIDDEN: u32 = 1 << 1 | 1 << 5;
const BLACK: Coat = Coat { turn: u32::MAX, colour: Some([0; 3]), is_opaque: true };

pub(super) fn all<'a>(page: &Page<'a>) -> Vec<Dict<'a>> {
    page.raw().get::<Array>("Annots").iter().flat_map(Array::iter::<Dict>).collect()
}

/// Each with its place on the page.
pub(super) fn shown<'a>(page: &Page<'a>, to_page: Affine) -> Vec<(Dict<'a>, Rect)> {
    let placed = |annotation: Dict<'a>| {
        let object::Rect { x0, y0, x1, y1 } = annotation.get("Rect")?;
        let area = to_page.transform_rect_bbox(Rect::new(x0, y0, x1, y1));
        let is_shown = annotation.get::<u32>("F").unwrap_or(0) & HIDDEN == 0 && area.is_finite();
        is_shown.then_some((annotation, area))
    };
    all(page).into_iter().filter_map(placed).collect()
}

/// Adds the strikes and boxes to `marks`, and gives the comments.
pub(super) fn read(
    page: &Page,
    to_page: Affine,
    marks: &mut Marks,
    allowance: &mut Allowance,
) -> Result<Vec<Comment>, DocumentError> {
    let mut comments = Vec::new();
    for (annotation, area) in shown(page, to_page) {
        let Some(kind) = annotation.get::<Name>("Subtype") else { continue };
        let is_drawn = annotation.contains_key("AP");
        let is_opaque = annotation.get::<f32>("CA").unwrap_or(1.0) > 0.95;
        let coat = |key| Coat { colour: colour(&annotation, key), is_opaque, ..BLACK };
        let lines = || marked_lines(&annotation, to_page, area);
        match kind.as_str() {
            "Link" | "Widget" | "Popup" | "Screen" | "Watermark" => continue,
            // Its text is on the page already.
            "FreeText" if is_drawn => continue,
            // Its note may quote what it is meant to hide.
            "Redact" | "Highlight"
                if kind.as_str() == "Redact" || is_opaque && coat("C").is_dark() =>
            {
                for area in lines() {
                    marks.add_patch(Patch { form: Form::Box, area, coat: BLACK });
                }
                continue;
            }
            "Square" if !is_drawn && is_opaque && coat("IC").colour.is_some() => {
                marks.add_patch(Patch { form: Form::Box, area, coat: coat("IC") });
            }
            "StrikeOut" => lines().into_iter().for_each(|line| strike(line, marks)),
            "Line" if !is_drawn => {
                if let Some([x0, y0, x1, y1]) = annotation.get::<[f64; 4]>("L") {
                    marks.add_line(to_page * Line::new((x0, y0), (x1, y1)), BLACK);
                }
            }
            _ => {}
        }
        let tidy = |key| {
            let text = strings::text(&annotation, key).unwrap_or_default();
            let words = text.split(|c: char| c.is_whitespace() || c.is_control());
            Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ")
        };
        let (author, text) = (tidy("T"), tidy("Contents"));
        allowance.spend(author.len() + text.len())?;
        if !text.is_empty() {
            let marker =
                if author.is_empty() { "Comment:".into() } else { format!("Comment by {author}:") };
            comments.push(Comment { marker, text, edges: edges_of(area) });
        }
    }
    Ok(comments)
}

/// The lines of text that a highlight, a strike or a redaction is laid over.
fn marked_lines(annotation: &Dict, to_page: Affine, whole: Rect) -> Vec<Rect> {
    let numbers: Vec<f64> = annotation.get("QuadPoints").unwrap_or_default();
    let around = |corners: &[f64]| {
        let corners = corners.chunks_exact(2).map(|it| to_page * Point::new(it[0], it[1]));
        corners.map(|it| Rect::from_points(it, it)).reduce(|all, corner| all.union(corner))
    };
    let lines: Vec<Rect> = numbers.chunks_exact(8).filter_map(around).collect();
    if lines.is_empty() { vec![whole] } else { lines }
}

/// One letter's box is taller than it is wide, so which way the text runs is not known.
fn strike(line: Rect, marks: &mut Marks) {
    let Point { x, y } = line.center();
    marks.lines.push((Line::new((line.x0, y), (line.x1, y)), BLACK));
    marks.lines.push((Line::new((x, line.y0), (x, line.y1)), BLACK));
}

fn colour(annotation: &Dict, key: &str) -> Option<Colour> {
    let rgb = match annotation.get::<Vec<f32>>(key)?[..] {
        [grey] => [grey; 3],
        [red, green, blue] => [red, green, blue],
        [cyan, magenta, yellow, black] => {
            [cyan, magenta, yellow].map(|it| (1.0 - it) * (1.0 - black))
        }
        _ => return None,
    };
    Some(rgb.map(|share| (share * 255.0) as u8))
}
