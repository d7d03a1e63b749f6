//! Lines through text. An underline runs lower, and a table's rule or a chart's runs on past it.

use std::ops::Range;

use carrel_text::Standing;
use hayro::kurbo::{Line, Point};

use super::marks::{Coat, Form, Marks};
use crate::print::Glyph;

/// Where a strike runs, in ems above the baseline.
const HEIGHTS: Range<f32> = 0.14..0.52;
/// How far a strike may run on past its text, in ems.
const OVERSHOOT: f32 = 2.0;
/// In points: larger type is not looked for.
const LARGEST: f32 = 48.0;
/// Bounds the work on a drawing that has thousands of labels at one height.
const MOST_GLYPHS: usize = 1500;

pub(super) fn mark(glyphs: &mut [Glyph], marks: &Marks) {
    if marks.lines.is_empty() {
        return;
    }
    let mut order: Vec<usize> = (0..glyphs.len()).collect();
    order.sort_by(|&a, &b| {
        let (a, b) = (&glyphs[a], &glyphs[b]);
        a.angle.cmp(&b.angle).then(a.baseline.total_cmp(&b.baseline))
    });
    let mut struck = Vec::new();
    for order in order.chunk_by(|&a, &b| glyphs[a].angle == glyphs[b].angle) {
        if glyphs[order[0]].angle % 90 == 0 {
            let largest = order.iter().map(|&at| glyphs[at].size).fold(0.0, f32::max).min(LARGEST);
            for (line, coat) in &marks.lines {
                let crossed = crossed(*line, glyphs, order, largest);
                struck.extend(crossed.into_iter().filter(|&at| shows(coat, &glyphs[at], marks)));
            }
        }
    }
    for at in struck {
        glyphs[at].standing = Some(Standing::Struck);
    }
}

/// The glyphs that a line strikes, of some that have one angle and are in order of their baselines.
fn crossed(line: Line, glyphs: &[Glyph], order: &[usize], largest: f32) -> Vec<usize> {
    let mut ends =
        [line.p0, line.p1].map(|end| glyphs[order[0]].upright(end.x as f32, end.y as f32));
    ends.sort_by(|a, b| a.0.total_cmp(&b.0));
    let [(left, start), (right, end)] = ends;
    let slope = (end - start) / (right - left);
    if !(-0.06..0.06).contains(&slope) {
        return Vec::new();
    }
    let first = order.partition_point(|&at| glyphs[at].baseline < start.min(end));
    let lowest = start.max(end) + HEIGHTS.end * largest;
    let is_crossed = |glyph: &Glyph| {
        let height = glyph.baseline - (start + slope * (glyph.left - left));
        HEIGHTS.contains(&(height / glyph.size))
            && glyph.right.min(right) - glyph.left.max(left) > 0.6 * (glyph.right - glyph.left)
    };
    let level = order[first..].iter().take(MOST_GLYPHS);
    let level = level.take_while(|&&at| glyphs[at].baseline < lowest);
    let crossed: Vec<usize> = level.copied().filter(|&at| is_crossed(&glyphs[at])).collect();

    let each = || crossed.iter().map(|&at| &glyphs[at]);
    let ink: f32 = each().map(|glyph| glyph.right - glyph.left).sum();
    let fits = each().any(|glyph| glyph.left - left < OVERSHOOT * glyph.size)
        && each().any(|glyph| right - glyph.right < OVERSHOOT * glyph.size);
    let has_words = each().any(|glyph| glyph.text.contains(char::is_alphanumeric));
    let is_ruled_by_the_text = fits && ink > 0.15 * (right - left) || ink > 0.6 * (right - left);
    if has_words && is_ruled_by_the_text { crossed } else { Vec::new() }
}

/// Whether the line can be seen where it crosses the glyph. A diagram's label has a patch under it
/// that hides its arrow.
fn shows(line: &Coat, glyph: &Glyph, marks: &Marks) -> bool {
    let (x, y) = glyph.centre();
    let centre = Point::new(x.into(), y.into());
    let top = marks.near(centre).find(|it| it.coat.is_opaque && it.area.contains(centre));
    match top {
        Some(patch) if patch.coat.turn > line.turn => false,
        Some(patch) if patch.form != Form::Picture => {
            !patch.coat.colour.is_some_and(|ground| line.is_like(ground))
        }
        _ => !line.is_light(),
    }
}
