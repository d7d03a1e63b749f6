//! The vertical lines of a table, which part cells that a gap alone is too narrow to.

use hayro::kurbo::{Affine, BezPath, PathSeg, Rect};

use crate::print::Glyph;

/// A filled shape that is wider, in points, is a cell's shading.
const THICKEST: f64 = 2.5;
/// A page with more is a drawing.
const MOST_RULES: usize = 20_000;

#[derive(Default)]
pub(super) struct Rules(Vec<Rect>);

impl Rules {
    pub fn add_shape(&mut self, on_page: Rect) {
        if on_page.width() < THICKEST
            && on_page.height() > 2.0 * THICKEST
            && self.0.len() < MOST_RULES
        {
            self.0.push(on_page);
        }
    }

    pub fn add_strokes(&mut self, path: &BezPath, to_page: Affine) {
        for segment in path.segments() {
            if let PathSeg::Line(line) = segment {
                self.add_shape(Rect::from_points(to_page * line.p0, to_page * line.p1));
            }
        }
    }

    /// Marks each upright glyph that has a rule between itself and the one before.
    pub fn part_cells(mut self, glyphs: &mut [Glyph]) {
        self.0.sort_by(|a, b| a.x0.total_cmp(&b.x0));
        for at in 1..glyphs.len() {
            let (before, glyph) = (&glyphs[at - 1], &glyphs[at]);
            if glyph.angle != 0 || glyph.left - before.right < 0.3 * glyph.size {
                continue;
            }
            let first = self.0.partition_point(|rule| rule.x0 < before.right.into());
            let mut between = self.0[first..].iter().take_while(|rule| rule.x0 < glyph.left.into());
            let (top, bottom) = (glyph.baseline - 0.6 * glyph.size, glyph.baseline);
            glyphs[at].starts_cell =
                between.any(|rule| rule.y0 < top.into() && rule.y1 > bottom.into());
        }
    }
}
