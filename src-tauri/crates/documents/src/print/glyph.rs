//! A piece of text in its place, and the frame in which places are measured.

use std::ops::Range;

use carrel_text::Standing;

/// The parts of an em above and below the baseline that a highlight covers.
const ASCENT: f32 = 0.85;
const DESCENT: f32 = 0.22;

/// One character, ligature or word, measured as if the page were turned to make it upright.
#[derive(Debug, Clone)]
pub(crate) struct Glyph {
    pub text: String,
    /// The direction of writing, in degrees clockwise from left-to-right.
    pub angle: i16,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
    /// The source put a space before it.
    pub spaced: bool,
    /// A table's rule stands before it.
    pub starts_cell: bool,
    /// It was laid over the page afterwards, as a form's value is: its turn says nothing.
    pub overlaid: bool,
    /// `None` if it is plainly live.
    pub standing: Option<Standing>,
    /// A crooked scan is measured as if it were level. The page shows the word this far from there.
    pub drift: (f32, f32),
    /// The number in the margin beside the line that it starts.
    pub line: Option<u32>,
}

impl Glyph {
    /// `origin` is the start of the baseline: points from the page's top left.
    pub fn at(text: String, angle: i16, origin: (f32, f32), advance: f32, size: f32) -> Self {
        let (left, baseline) = turn(origin, -angle);
        let right = left + advance;
        Self {
            text,
            angle,
            left,
            right,
            baseline,
            size,
            spaced: false,
            starts_cell: false,
            overlaid: false,
            standing: None,
            drift: (0.0, 0.0),
            line: None,
        }
    }

    /// A whole word that fills `edges`: left, top, right and bottom on the page.
    pub fn filling(text: String, angle: i16, edges: [f32; 4]) -> Self {
        let [left, top, right, bottom] = turn_box(edges, -angle);
        let size = (bottom - top) / (ASCENT + DESCENT);
        let baseline = top + ASCENT * size;
        Self {
            text,
            angle,
            left,
            right,
            baseline,
            size,
            spaced: true,
            starts_cell: false,
            overlaid: false,
            standing: None,
            drift: (0.0, 0.0),
            line: None,
        }
    }

    pub fn covers(&self, other: &Self) -> bool {
        let (x, y) = other.centre();
        let (x, y) = turn((x - self.drift.0, y - self.drift.1), -self.angle);
        (self.left..=self.right).contains(&x)
            && (-ASCENT..=DESCENT).contains(&((y - self.baseline) / self.size))
    }

    /// The middle of its small letters, on the page. What covers that leaves nothing to read.
    pub fn core(&self) -> [f32; 4] {
        self.part(0.4, 0.1..0.45)
    }

    /// Where it has ink whatever character it is, on the page.
    pub fn body(&self) -> [f32; 4] {
        self.part(0.1, 0.03..0.62)
    }

    /// Without a share of its width at each side, and between two heights in ems.
    fn part(&self, sides: f32, heights: Range<f32>) -> [f32; 4] {
        let side = sides * (self.right - self.left);
        let [top, bottom] = [heights.end, heights.start].map(|it| self.baseline - it * self.size);
        turn_box([self.left + side, top, self.right - side, bottom], self.angle)
    }

    /// A point of the page, measured as the glyph is.
    pub fn upright(&self, x: f32, y: f32) -> (f32, f32) {
        turn((x, y), -self.angle)
    }

    /// Whether the next one drawn is on its line, and no more than a word's gap away.
    pub fn is_beside(&self, next: &Self) -> bool {
        self.angle == next.angle
            && (self.baseline - next.baseline).abs() < 0.5 * self.size
            && (next.left - self.right).max(self.left - next.right) < self.size
    }

    pub fn is_in_one_word_with(&self, next: &Self) -> bool {
        self.is_beside(next) && !next.spaced && next.left - self.right < 0.15 * self.size
    }

    /// Moves it across and down the page.
    pub fn shift(&mut self, across: f32, down: f32) {
        let (along, below) = self.upright(across, down);
        (self.left, self.right) = (self.left + along, self.right + along);
        self.baseline += below;
    }

    pub fn is_struck(&self) -> bool {
        self.standing == Some(Standing::Struck)
    }

    /// Its middle, on the page.
    pub fn centre(&self) -> (f32, f32) {
        let middle = (self.left.midpoint(self.right), self.baseline - 0.3 * self.size);
        let (x, y) = turn(middle, self.angle);
        (x + self.drift.0, y + self.drift.1)
    }
}

/// Measures such that lines run from left to right and follow each other downwards.
#[derive(Debug, Clone, Copy)]
pub(super) struct Frame {
    pub angle: i16,
    /// Whether words are mirrored, so that a right-to-left page needs no rules of its own.
    pub right_to_left: bool,
}

impl Frame {
    /// Mirrors a span if the page reads from the right. Doing it twice undoes it.
    pub fn mirror(self, left: f32, right: f32) -> (f32, f32) {
        if self.right_to_left { (-right, -left) } else { (left, right) }
    }

    /// Left, top, right and bottom on the page, of a word that was mirrored.
    pub fn edges(self, word: &Glyph) -> [f32; 4] {
        let (left, right) = self.mirror(word.left, word.right);
        let (top, bottom) =
            (word.baseline - ASCENT * word.size, word.baseline + DESCENT * word.size);
        let [left, top, right, bottom] = turn_box([left, top, right, bottom], self.angle);
        let (across, down) = word.drift;
        [left + across, top + down, right + across, bottom + down]
    }
}

fn turn((x, y): (f32, f32), degrees: i16) -> (f32, f32) {
    if degrees == 0 {
        return (x, y);
    }
    let (sin, cos) = f32::from(degrees).to_radians().sin_cos();
    (x * cos - y * sin, x * sin + y * cos)
}

fn turn_box([left, top, right, bottom]: [f32; 4], degrees: i16) -> [f32; 4] {
    let corners = [(left, top), (right, top), (left, bottom), (right, bottom)];
    corners
        .map(|corner| turn(corner, degrees))
        .into_iter()
        .fold([f32::MAX, f32::MAX, f32::MIN, f32::MIN], |[left, top, right, bottom], (x, y)| {
            [left.min(x), top.min(y), right.max(x), bottom.max(y)]
        })
}
