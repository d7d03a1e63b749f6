//! Raised and lowered marks. Without this, "1,250" with the mark of footnote 3 would read "1,2503".

use super::{glyph::Glyph, writing};

/// A longer run is small print, not a mark.
const LONGEST: usize = 12;

/// `size` and `baseline` are those that most of the glyphs have.
pub(super) fn write(glyphs: &mut Vec<Glyph>, size: f32, baseline: f32) {
    if glyphs.iter().all(|glyph| (glyph.baseline - baseline).abs() < 0.05 * size) {
        return;
    }
    let is_one_run = |a: &Glyph, b: &Glyph| {
        a.size == b.size
            && a.baseline == b.baseline
            && !b.spaced
            && b.left - a.right < 0.35 * a.size
    };
    let mut written: Vec<Glyph> = Vec::with_capacity(glyphs.len());
    for run in glyphs.chunk_by(is_one_run) {
        let (first, base) = (&run[0], written.last());
        let is_small = first.size < 0.9 * size;
        let is_raised = is_small && first.baseline < baseline - 0.2 * size
            || base.is_some_and(|base| is_raised_over(base, run));
        let is_lowered = is_small && first.baseline > baseline + 0.06 * size;
        let text = String::from_iter(run.iter().map(|glyph| &*glyph.text));
        if run.len() > LONGEST
            || !is_raised && !is_lowered
            || text.contains(writing::is_right_to_left)
        {
            written.extend_from_slice(run);
            continue;
        }
        let mut mark = Glyph { right: run[run.len() - 1].right, ..first.clone() };
        // A number's last digit may be the glyph before its full stop.
        let before = String::from_iter(
            written[written.len().saturating_sub(2)..].iter().map(|it| &*it.text),
        );
        mark.text = if is_raised {
            writing::raised(&text, &before)
        } else {
            writing::lowered(&text, &before)
        };
        // An ordinal's ending is often set a little apart from its number.
        if let Some(base) = base.filter(|base| base.text.ends_with(char::is_numeric))
            && writing::is_ordinal_ending(&text)
            && mark.left - base.right < 0.4 * size
        {
            (mark.left, mark.spaced) = (base.right, false);
        }
        written.push(mark);
    }
    *glyphs = written;
}

/// In a cell of a few glyphs, the mark may be most of them. It may also be as large as its number.
fn is_raised_over(base: &Glyph, run: &[Glyph]) -> bool {
    let mark = &run[0];
    let is_number = |glyph: &Glyph| glyph.text.starts_with(|c: char| c.is_ascii_digit());
    // OCR gives whole words, each spaced, and a drop capital is far larger than its word.
    let ratio = mark.size / base.size;
    run.len() <= 4
        && !mark.spaced
        && mark.left - base.right < 0.3 * base.size
        && base.baseline - mark.baseline > 0.22 * base.size
        && ((0.5..0.9).contains(&ratio) || ratio <= 1.0 && is_number(base) && is_number(mark))
}
