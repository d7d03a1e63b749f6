//! A rectangle of pixels.

use std::ops::Range;

use image::GrayImage;

/// `right` and `bottom` are just outside it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Area {
    pub left: u32,
    pub top: u32,
    pub right: u32,
    pub bottom: u32,
}

impl Area {
    pub fn of(edges: [f32; 4]) -> Self {
        let [left, top, right, bottom] = edges.map(|edge| edge.round() as u32);
        Self { left, top, right: right.max(left), bottom: bottom.max(top) }
    }

    pub fn width(self) -> u32 {
        self.right - self.left
    }

    pub fn height(self) -> u32 {
        self.bottom - self.top
    }

    pub fn centre(self) -> (u32, u32) {
        (self.left.midpoint(self.right), self.top.midpoint(self.bottom))
    }

    pub fn holds(self, (x, y): (u32, u32)) -> bool {
        (self.left..self.right).contains(&x) && (self.top..self.bottom).contains(&y)
    }

    pub fn meets(self, other: Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    pub fn with(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn grown(self, by: u32) -> Self {
        Self {
            left: self.left.saturating_sub(by),
            top: self.top.saturating_sub(by),
            right: self.right + by,
            bottom: self.bottom + by,
        }
    }

    /// With across and down exchanged.
    pub fn transposed(self) -> Self {
        Self { left: self.top, top: self.left, right: self.bottom, bottom: self.right }
    }

    /// Where each of its rows is among the pixels of `image`, as far as it is inside that.
    pub fn rows(self, image: &GrayImage) -> impl Iterator<Item = Range<usize>> + use<> {
        let width = image.width() as usize;
        let [left, right] = [self.left, self.right].map(|x| (x as usize).min(width));
        (self.top as usize..self.bottom.min(image.height()) as usize)
            .map(move |y| y * width + left..y * width + right)
    }

    pub fn fill(self, image: &mut GrayImage, shade: u8) {
        self.rows(image).for_each(|row| (**image)[row].fill(shade));
    }

    /// The two are of one size.
    pub fn copy(self, from: &GrayImage, to: &mut GrayImage) {
        self.rows(from).for_each(|row| (**to)[row.clone()].copy_from_slice(&from.as_raw()[row]));
    }
}

/// The stretches of a row whose pixels are darker than `threshold`.
pub(super) fn dark_runs(row: &[u8], threshold: u8) -> impl Iterator<Item = Range<u32>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + row[end..].iter().position(|&pixel| pixel < threshold)?;
        end = start + row[start..].iter().take_while(|&&pixel| pixel < threshold).count();
        Some(start as u32..end as u32)
    })
}

/// Joins runs that touch from row to row into shapes, and gives the bounds of each.
pub(super) fn shapes<Row>(rows: impl Iterator<Item = Row>) -> Vec<Area>
where
    Row: IntoIterator<Item = Range<u32>>,
{
    // Each shape with the one that it has become part of, which at first is itself.
    let mut shapes: Vec<(Area, usize)> = Vec::new();
    let whole = |shapes: &mut [(Area, usize)], mut at: usize| {
        while shapes[at].1 != at {
            shapes[at].1 = shapes[shapes[at].1].1;
            at = shapes[at].1;
        }
        at
    };
    let mut above: Vec<(Range<u32>, usize)> = Vec::new();
    for (top, row) in (0..).zip(rows) {
        let mut runs = Vec::with_capacity(above.len());
        for run in row {
            let mut area = Area { left: run.start, top, right: run.end, bottom: top + 1 };
            let first = above.partition_point(|(other, _)| other.end < run.start);
            let mut own = None;
            for &(_, shape) in above[first..].iter().take_while(|(it, _)| it.start <= run.end) {
                let shape = whole(&mut shapes, shape);
                area = area.with(shapes[shape].0);
                shapes[shape].1 = *own.get_or_insert(shape);
            }
            match own {
                Some(own) => shapes[own].0 = area,
                None => shapes.push((area, shapes.len())),
            }
            runs.push((run, own.unwrap_or(shapes.len() - 1)));
        }
        above = runs;
    }
    (0..).zip(shapes).filter(|(at, (_, whole))| at == whole).map(|(_, (area, _))| area).collect()
}
