//! Tick boxes that are only drawn, as those of a Word form are once it is saved as a PDF.

use std::ops::Range;

use hayro::kurbo::Rect;

use super::marks::{Form, Marks, area_of, edges_of};
use crate::print::Glyph;

/// In points.
const SIDES: Range<f64> = 5.0..19.0;
/// A page with more is a chart or a grid.
const MOST_BOXES: usize = 400;
/// How far a box is from its label, in sides.
const REACH: f64 = 3.0;

pub(super) fn add(glyphs: &mut Vec<Glyph>, marks: &Marks) {
    let is_square = |frame: &Rect| {
        SIDES.contains(&frame.width()) && (frame.height() / frame.width() - 1.0).abs() < 0.15
    };
    let mut squares: Vec<Rect> = marks.frames.iter().copied().filter(is_square).collect();
    squares.dedup();
    if squares.len() > MOST_BOXES {
        return;
    }
    // A row of squares takes a letter each, and a coloured one is a chart's key.
    let is_alone = |square: &Rect| {
        squares.iter().filter(|other| other.overlaps(square.inflate(0.6, 0.6))).count() == 1
    };
    for &square in squares.iter().filter(|square| is_alone(square) && !is_key(square, marks)) {
        let is_inside = |glyph: &Glyph| square.contains(area_of(glyph.core()).center());
        let written: String =
            glyphs.iter().filter(|it| is_inside(it)).map(|it| &*it.text).collect();
        let is_tick = matches!(&*written, "x" | "X" | "✓" | "✔" | "✗" | "✘" | "×" | "√" | "•");
        if (written.is_empty() || is_tick) && glyphs.iter().any(|glyph| labels(glyph, square)) {
            glyphs.retain(|glyph| !is_inside(glyph));
            let text = if is_tick || is_marked(square, marks) { "[x]" } else { "[ ]" };
            glyphs
                .push(Glyph { overlaid: true, ..Glyph::filling(text.into(), 0, edges_of(square)) });
        }
    }
}

fn is_key(square: &Rect, marks: &Marks) -> bool {
    marks.near(square.center()).any(|patch| {
        let is_its_fill = patch.area.contains_rect(square.inset(-1.0))
            && square.inset(1.0).contains_rect(patch.area);
        is_its_fill && !patch.coat.is_light()
    })
}

fn labels(glyph: &Glyph, square: Rect) -> bool {
    let beside = square.inflate(REACH * square.width(), 0.0);
    glyph.angle == 0
        && (0.5..1.9).contains(&(square.width() / f64::from(glyph.size)))
        && glyph.text.starts_with(char::is_alphanumeric)
        && beside.contains(area_of(glyph.core()).center())
}

/// A tick drawn by hand may reach well out of its box.
fn is_marked(square: Rect, marks: &Marks) -> bool {
    let around = square.inflate(0.6 * square.width(), 0.6 * square.width());
    let fills = |area: &Rect| {
        around.contains_rect(*area) && area.intersect(square).area() > 0.12 * square.area()
    };
    let patches = marks.near(square.center());
    let mut patches = patches.filter(|it| it.form != Form::Picture && !it.coat.is_light());
    marks.scribbles.iter().any(fills)
        || patches.any(|patch| fills(&patch.area) && !patch.area.contains_rect(square))
}
