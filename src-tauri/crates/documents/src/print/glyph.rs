//! A piece of text in its place, and the frame in which places are measured.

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
        }
    }

    pub fn covers(&self, other: &Self) -> bool {
        let (x, y) = other.centre();
        let (x, y) = turn((x - self.drift.0, y - self.drift.1), -self.angle);
        (self.left..=self.right).contains(&x)
            && (-ASCENT..=DESCENT).contains(&((y - self.baseline) / self.size))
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
