//! Where each word of a page's text is on the page.

use std::ops::Range;

use serde::Serialize;

/// Vaults hold layouts, so a change to the bytes needs a new version and must still read this one.
const VERSION: u8 = 1;
const STEPS: f32 = u16::MAX as f32;

/// Fractions of the page as shown (cropped and rotated), from its top left.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

/// The default is that of a reflowable page: no size and no positions.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Layout {
    size: Option<(f32, f32)>,
    /// In the order of the text, and not overlapping in it.
    words: Vec<Word>,
}

#[derive(Debug, Clone, PartialEq)]
struct Word {
    bytes: Range<usize>,
    /// Left, top, right and bottom, in `STEPS` of the page.
    edges: [u16; 4],
    place: Place,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Place {
    pub starts_line: bool,
    pub is_furniture: bool,
}

impl Layout {
    pub(crate) fn of_size(size: (f32, f32)) -> Self {
        Self { size: Some(size), words: Vec::new() }
    }

    /// Adds the next word of the text. `edges` are left, top, right and bottom, in points.
    pub(crate) fn push(&mut self, bytes: Range<usize>, edges: [f32; 4], place: Place) {
        let Some((width, height)) = self.size else { return };
        let [left, top, right, bottom] = edges;
        let fractions = [left / width, top / height, right / width, bottom / height];
        let edges = fractions.map(|fraction| (fraction * STEPS).round() as u16);
        self.words.push(Word { bytes, edges, place });
    }

    /// Width and height in points, as shown. `None` for a reflowable page.
    pub fn size(&self) -> Option<(f32, f32)> {
        self.size
    }

    /// One rectangle for each printed line, around the words that these bytes touch.
    pub fn rects(&self, bytes_of_text: Range<usize>) -> Vec<Rect> {
        if bytes_of_text.is_empty() {
            return Vec::new();
        }
        let first = self.words.partition_point(|word| word.bytes.end <= bytes_of_text.start);
        let end = self.words.partition_point(|word| word.bytes.start < bytes_of_text.end);
        let touched = self.words.get(first..end).unwrap_or_default();
        touched.chunk_by(|_, next| !next.place.starts_line).map(around).collect()
    }

    /// Each word's bytes and rectangle, in reading order: a text layer for selecting and finding.
    pub fn words(&self) -> impl Iterator<Item = (Range<usize>, Rect)> + '_ {
        self.words.iter().map(|word| (word.bytes.clone(), around(std::slice::from_ref(word))))
    }

    /// The bytes of the text that are running headers, footers and page numbers, in order.
    pub fn furniture(&self) -> Vec<Range<usize>> {
        self.words
            .chunk_by(|a, b| a.place.is_furniture == b.place.is_furniture)
            .filter(|run| run[0].place.is_furniture)
            .map(|run| run[0].bytes.start..run[run.len() - 1].bytes.end)
            .collect()
    }

    /// The version and the size, then for each word: its distance from the last with two flags,
    /// its length, and its edges. That is ten bytes a word.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = vec![VERSION];
        let Some((width, height)) = self.size else { return out };
        out.extend([width, height].into_iter().flat_map(f32::to_le_bytes));
        let mut end = 0;
        for Word { bytes, edges, place } in &self.words {
            let flags = usize::from(place.starts_line) | usize::from(place.is_furniture) << 1;
            write_number(&mut out, (bytes.start - end) << 2 | flags);
            write_number(&mut out, bytes.len());
            out.extend(edges.iter().flat_map(|edge| edge.to_le_bytes()));
            end = bytes.end;
        }
        out
    }

    /// `None` if the bytes are damaged, or from a later version of Carrel.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let mut rest = bytes.strip_prefix(&[VERSION])?;
        if rest.is_empty() {
            return Some(Self::default());
        }
        let size = (f32::from_le_bytes(take(&mut rest)?), f32::from_le_bytes(take(&mut rest)?));
        let mut layout = Self::of_size(size);
        let mut end = 0_usize;
        while !rest.is_empty() {
            let head = read_number(&mut rest)?;
            let start = end.checked_add(head >> 2)?;
            end = start.checked_add(read_number(&mut rest)?)?;
            let mut edge = || take(&mut rest).map(u16::from_le_bytes);
            let edges = [edge()?, edge()?, edge()?, edge()?];
            let place = Place { starts_line: head & 1 != 0, is_furniture: head & 2 != 0 };
            layout.words.push(Word { bytes: start..end, edges, place });
        }
        Some(layout)
    }
}

fn around(words: &[Word]) -> Rect {
    let edges = |side: usize| words.iter().map(move |word| f32::from(word.edges[side]) / STEPS);
    let [x, y] = [0, 1].map(|side| edges(side).fold(1.0, f32::min));
    let [right, bottom] = [2, 3].map(|side| edges(side).fold(0.0, f32::max));
    Rect { x, y, width: right - x, height: bottom - y }
}

/// LEB128: seven bits a byte, the lowest first.
fn write_number(out: &mut Vec<u8>, mut number: usize) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

fn read_number(rest: &mut &[u8]) -> Option<usize> {
    let mut number = 0;
    for shift in (0..usize::BITS).step_by(7) {
        let [byte] = take(rest)?;
        number |= usize::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

fn take<const N: usize>(rest: &mut &[u8]) -> Option<[u8; N]> {
    let (taken, after) = rest.split_first_chunk()?;
    *rest = after;
    Some(*taken)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// "aa bb cc dd" on two lines of a 100-point square, the last word being a footer.
    fn two_lines() -> Layout {
        let mut layout = Layout::of_size((100.0, 100.0));
        for index in 0..4 {
            let (x, y) = ((index % 2) as f32 * 40.0, (index / 2) as f32 * 20.0);
            let place = Place { starts_line: index % 2 == 0, is_furniture: index == 3 };
            layout.push(index * 3..index * 3 + 2, [x, y, x + 20.0, y + 20.0], place);
        }
        layout
    }

    fn percent(rects: Vec<Rect>) -> Vec<[u8; 4]> {
        let whole = |fraction: f32| (fraction * 100.0).round() as u8;
        rects.iter().map(|r| [r.x, r.y, r.width, r.height].map(whole)).collect()
    }

    #[test]
    fn a_range_gives_one_rect_a_line_around_the_words_it_touches() {
        let layout = two_lines();
        assert_eq!(percent(layout.rects(4..11)), [[40, 0, 20, 20], [0, 20, 60, 20]]);
        for nothing in [2..3, 4..4, 50..60] {
            assert_eq!(layout.rects(nothing), []);
        }
        assert_eq!(layout.furniture(), vec![9..11]);
    }

    #[test]
    fn version_one_bytes_stay_readable() {
        let stored = [1, 0, 0, 200, 66, 0, 0, 200, 66, 7, 130, 1, 0, 0, 0, 0, 255, 255, 0, 128];
        let layout = Layout::from_bytes(&stored).unwrap();
        assert_eq!(layout.size(), Some((100.0, 100.0)));
        assert_eq!(layout.furniture(), vec![1..131]);
        assert_eq!(percent(layout.rects(0..2)), [[0, 0, 100, 50]]);
        assert_eq!(layout.to_bytes(), stored);
        assert_eq!(Layout::from_bytes(&[2]), None);
    }

    #[test]
    fn layouts_read_back_and_damaged_ones_never_panic() {
        for layout in [Layout::default(), two_lines()] {
            assert_eq!(Layout::from_bytes(&layout.to_bytes()), Some(layout));
        }
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let mut bytes = two_lines().to_bytes();
            bytes.truncate(random.usize(1..=bytes.len()));
            let at = random.usize(..bytes.len());
            bytes[at] = random.u8(..);
            let rects = Layout::from_bytes(&bytes).map(|layout| layout.rects(0..usize::MAX));
            assert!(rects.unwrap_or_default().len() <= 4);
        }
    }
}
