//! What the marks on a page tell before any is read: how large its print is, and how it lies.

use image::GrayImage;

use super::area::{Area, dark_runs, shapes};

/// In pixels. Anything smaller is a speck, or a dot of a printed shade.
const SMALLEST_LETTER: u32 = 5;
/// So many marks side by side on one baseline are likely a word.
const SHORTEST_ROW: usize = 3;
/// Fewer letters show no slope, and more points show it no better.
const FEWEST_FOR_TILT: usize = 10;
const MOST_FOR_TILT: usize = 6000;

pub(super) struct Ink {
    /// A darker pixel is ink.
    pub threshold: u8,
    /// The usual height of a letter, in pixels.
    pub letter: u32,
    /// The marks that are about as tall as that.
    pub letters: Vec<Area>,
    /// Whether the marks follow each other downwards more than across.
    pub is_sideways: bool,
    /// Whether most marks are specks, as where a fax has made dots of a shade.
    pub is_dotted: bool,
}

impl Ink {
    /// The light of `image` is even.
    pub fn of(image: &GrayImage) -> Self {
        let threshold = threshold(image);
        let rows = image.chunks(image.width() as usize);
        let mut marks = shapes(rows.map(|row| dark_runs(row, threshold)));
        let all = marks.len();
        let longest = image.width().max(image.height()) / 2;
        marks.retain(|it| (SMALLEST_LETTER..longest).contains(&it.width().max(it.height())));
        let is_dotted = all > 1000 + 4 * marks.len();
        let downwards: i32 = marks.iter().map(|&mark| direction(mark, image, threshold)).sum();
        let is_sideways = downwards * 4 > marks.len() as i32;

        marks.retain(|mark| mark.height() >= SMALLEST_LETTER);
        marks.sort_by_key(|mark| mark.height());
        // Dust outnumbers the letters of a dirty scan, so a mark counts by its height, within reason.
        let weight = |mark: &Area| u64::from(mark.height().min(5 * SMALLEST_LETTER));
        let mut left = marks.iter().map(weight).sum::<u64>() / 2;
        let middle = marks.iter().find(|mark| {
            left = left.saturating_sub(weight(mark));
            left == 0
        });
        let letter = middle.map_or(4 * SMALLEST_LETTER, |mark| mark.height());
        marks.retain(|mark| (letter * 2 / 3..letter * 5 / 2).contains(&mark.height()));
        Self { threshold, letter, letters: marks, is_sideways, is_dotted }
    }

    /// The letters that stand in rows, as those of print do and a photograph's specks seldom do.
    pub fn in_rows(&self) -> Vec<Area> {
        let mut letters = self.letters.clone();
        letters.sort_by_key(|mark| (mark.bottom / self.letter, mark.left));
        let is_next = |a: &Area, b: &Area| {
            a.bottom.abs_diff(b.bottom) <= (self.letter / 8).max(1)
                && a.left < b.left
                && a.right.abs_diff(b.left) < self.letter * 3 / 2
        };
        letters
            .chunk_by(is_next)
            .filter(|row| row.len() >= SHORTEST_ROW)
            .flatten()
            .copied()
            .collect()
    }

    pub fn looks_like_print(&self) -> bool {
        4 * self.in_rows().len() > self.letters.len()
    }

    /// How many degrees the lines of `image` slope down to the right: the angle at which the lower
    /// edges of its ink, which are mostly baselines and rules, fall into the sharpest rows.
    pub fn tilt(&self, image: &GrayImage) -> f32 {
        if self.letters.len() < FEWEST_FOR_TILT {
            return 0.0;
        }
        let is_ink = |x, y| image[(x, y)][0] < self.threshold;
        let columns = (0..image.width()).step_by(self.letter as usize / 2);
        let points = (1..image.height()).flat_map(|y| columns.clone().map(move |x| (x, y)));
        let edges = points.filter(|&(x, y)| is_ink(x, y - 1) && !is_ink(x, y));
        let edges = Points::new(edges.collect(), self.letter / 5);
        let sharpest = |around: f32, step: f32, steps: i16| {
            let angles = (-steps..=steps).map(|at| around + step * f32::from(at));
            let scored = angles.map(|angle| (angle, edges.sharpness(angle)));
            scored.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default().0
        };
        let tilt = sharpest(sharpest(0.0, 0.25, 180), 0.05, 5);
        // A chart's sloping line is no reason to turn its labels.
        let feet = self.letters.iter().map(|it| (it.centre().0, it.bottom));
        let feet = Points::new(feet.collect(), self.letter / 3);
        let gain = |points: &Points| points.sharpness(tilt) / points.sharpness(0.0);
        // Turning blurs the print a little, so it has to be worth it.
        if tilt.abs() > 0.12 && gain(&edges) > 1.15 && gain(&feet) > 0.75 { tilt } else { 0.0 }
    }
}

/// A sample of places, measured in rows of `unit` pixels.
struct Points {
    places: Vec<(f32, f32)>,
    /// No place is further from the origin.
    reach: f32,
}

impl Points {
    fn new(all: Vec<(u32, u32)>, unit: u32) -> Self {
        let unit = unit.max(1) as f32;
        let sample = all.iter().step_by(all.len().div_ceil(MOST_FOR_TILT).max(1));
        let places: Vec<_> = sample.map(|&(x, y)| (x as f32 / unit, y as f32 / unit)).collect();
        Self { reach: places.iter().map(|(x, y)| x + y).fold(0.0, f32::max), places }
    }

    /// How steeply their number changes from row to row, if rows slope so.
    fn sharpness(&self, degrees: f32) -> f32 {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let mut rows = vec![0.0; 2 * self.reach as usize + 8];
        for (x, y) in &self.places {
            let row = y * cos - x * sin + self.reach + 2.0;
            rows[row as usize] += 1.0 - row.fract();
            rows[row as usize + 1] += row.fract();
        }
        rows.windows(4).map(|it| (it[0] + it[1] - it[2] - it[3]).powi(2)).sum()
    }
}

/// Halfway between the paper and the darker ink, however faint that is.
fn threshold(image: &GrayImage) -> u8 {
    const FAINTEST: usize = 215;
    let mut counts = [0_usize; 256];
    image.iter().for_each(|&pixel| counts[usize::from(pixel)] += 1);
    let mut left = counts[..FAINTEST].iter().sum::<usize>() / 5;
    let ink = counts.iter().position(|&count| {
        left = left.saturating_sub(count);
        left == 0
    });
    (ink.unwrap_or(0).midpoint(255) + 15).min(FAINTEST) as u8
}

/// 1 if the next ink below a mark is nearer than the next to its right, and -1 if it is further.
fn direction(mark: Area, image: &GrayImage, threshold: u8) -> i32 {
    let (x, y) = mark.centre();
    let is_ink = |x, y| image.get_pixel_checked(x, y).is_some_and(|pixel| pixel[0] < threshold);
    let reach = mark.width().max(mark.height());
    let across = (0..reach).find(|gap| is_ink(mark.right + gap, y)).unwrap_or(reach);
    let down = (0..reach).find(|gap| is_ink(x, mark.bottom + gap)).unwrap_or(reach);
    across.cmp(&down) as i32
}
