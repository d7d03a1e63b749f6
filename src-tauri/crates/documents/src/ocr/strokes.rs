//! Thin level lines, told apart from the letters that touch or cross them.

use std::ops::Range;

use image::GrayImage;

use super::area::{Area, dark_runs, shapes};

pub(super) struct Stroke {
    pub bounds: Area,
    /// Its ink, column by column, where it is alone.
    ink: Vec<Area>,
}

impl Stroke {
    pub fn erase(&self, image: &mut GrayImage) {
        for ink in &self.ink {
            // With its blurred edges.
            Area { top: ink.top.saturating_sub(2), bottom: ink.bottom + 2, ..*ink }
                .fill(image, 255);
        }
    }
}

/// The lines of `shortest` pixels or more, in a picture whose letters are `letter` pixels high.
pub(super) fn find(image: &GrayImage, threshold: u8, letter: u32, shortest: u32) -> Vec<Stroke> {
    let solid = Pen { image, threshold, thickest: (letter * 2 / 5).max(4), gap: 0 };
    let mut found = solid.strokes(shortest);
    // A scanner makes a row of dots of a grey line.
    let dotted = Pen { threshold: threshold.midpoint(255), gap: (letter / 6).max(1), ..solid };
    found.extend(dotted.strokes(shortest.max(6 * letter)));
    // Most lines are found both ways.
    found.sort_by_key(|it| it.bounds.top);
    let mut strokes: Vec<Stroke> = Vec::new();
    for stroke in found {
        let near = |it: &&mut Stroke| it.bounds.top + letter > stroke.bounds.top;
        let mut above = strokes.iter_mut().rev().take_while(near);
        match above.find(|it| it.bounds.meets(stroke.bounds)) {
            Some(same) => {
                same.bounds = same.bounds.with(stroke.bounds);
                same.ink.extend(stroke.ink);
            }
            None => strokes.push(stroke),
        }
    }
    strokes
}

struct Pen<'a> {
    image: &'a GrayImage,
    threshold: u8,
    /// In pixels: of a line, and of a gap in one.
    thickest: u32,
    gap: u32,
}

impl Pen<'_> {
    fn strokes(&self, shortest: u32) -> Vec<Stroke> {
        let rows: Vec<&[u8]> = self.image.chunks(self.image.width() as usize).collect();
        let long_runs = |y: usize| {
            // A scanned line wanders from one row of pixels to the next.
            let (above, below) = (rows[y.saturating_sub(1)], rows[(y + 1).min(rows.len() - 1)]);
            let near = rows[y].iter().zip(above).zip(below);
            let darkest: Vec<u8> = near.map(|((a, b), c)| *a.min(b).min(c)).collect();
            let mut runs: Vec<Range<u32>> = Vec::new();
            for run in dark_runs(&darkest, self.threshold) {
                match runs.last_mut() {
                    Some(last) if run.start - last.end <= self.gap => last.end = run.end,
                    _ => runs.push(run),
                }
            }
            runs.retain(|run| run.end - run.start >= shortest);
            runs
        };
        let runs: Vec<_> = (0..rows.len()).map(long_runs).collect();
        let is_flat = |it: &Area| it.height() < 2 * self.thickest + it.width() / 40;
        let flat = shapes(runs.iter().cloned()).into_iter().filter(is_flat);
        flat.filter_map(|bounds| self.stroke(bounds, &runs)).collect()
    }

    /// `None` if the shape is a row of letters that have run together.
    fn stroke(&self, bounds: Area, runs: &[Vec<Range<u32>>]) -> Option<Stroke> {
        // Its bounds are a pixel wider than it on each side, and a slope adds to them.
        let thickest = self.thickest.min(bounds.height());
        let (mut ink, mut thick) = (Vec::new(), 0);
        for x in bounds.left..bounds.right {
            let is_ink = |y: &u32| self.image[(x, *y)][0] < self.threshold;
            let is_in_run = |y: &u32| runs[*y as usize].iter().any(|run| run.contains(&x));
            let mut bottom = bounds.top;
            while let Some(met) = (bottom..bounds.bottom).find(|y| is_ink(y) && is_in_run(y)) {
                let [above, below] = [
                    (0..met).rev().take(thickest as usize).take_while(is_ink).count(),
                    (met..self.image.height())
                        .take_while(is_ink)
                        .take(2 * bounds.height() as usize)
                        .count(),
                ];
                bottom = met + below as u32;
                let column = Area { left: x, top: met - above as u32, right: x + 1, bottom };
                if column.height() <= thickest { ink.push(column) } else { thick += 1 }
            }
        }
        // Letters may touch a solid line all along. The feet of letters are a dotted line themselves.
        let most_thick = if self.gap == 0 { ink.len() * 3 / 2 } else { ink.len() / 10 };
        (thick < most_thick).then_some(Stroke { bounds, ink })
    }
}
