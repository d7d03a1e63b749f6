//! Words that a straight line strikes out. OCR reads through the line, and says nothing of it.

use carrel_text::Standing;

use super::{
    Line, Word,
    area::{Area, dark_runs},
    level::Level,
};
use crate::print::Glyph;

/// In letters. A shorter line may be the bars of "tt" or "44" that have run together.
const SHORTEST: f32 = 1.5;
/// A line that is shorter only leaves its word in doubt.
const SHORTEST_SURE: f32 = 2.2;

/// The lines that may cross words: the rules that were erased, and those as short as one word.
pub(super) fn find(lines: &[Line], level: &Level) -> Vec<Area> {
    let short = lines.iter().flatten().filter_map(|word| line_through(word, level));
    level.rules.across.iter().copied().chain(short).collect()
}

fn line_through(word: &Word, Level { image, ink, .. }: &Level) -> Option<Area> {
    // Other scripts join their letters by a line, or have letters that are one.
    let letters = word.text.chars().filter(|c| c.is_alphanumeric() && *c < '\u{530}');
    let area = word.area();
    if letters.count() < 2 || word.text.contains(['—', '–']) || area.height() < ink.letter * 2 / 3
    {
        return None;
    }
    let (top, bottom) = (area.top + area.height() / 3, area.bottom - area.height() / 4);
    let is_ink = |x, y| image.get_pixel_checked(x, y).is_some_and(|it| it[0] < ink.threshold);
    let reach = (ink.letter / 5).max(2);
    let lines = Area { top, bottom, ..area }.rows(image).zip(top..).flat_map(|(row, y)| {
        dark_runs(&image.as_raw()[row], ink.threshold).map(move |run| Area {
            left: area.left + run.start,
            top: y,
            right: area.left + run.end,
            bottom: y + 1,
        })
    });
    // It is bare between the letters, as a blot is not, and has their ink on both sides, as a dash
    // and a row of serifs have not.
    let is_strike = |line: &Area| {
        let columns = |left: u32, right: u32, inked: bool| {
            let sides = [line.top.saturating_sub(reach), line.top + reach];
            (left..right).filter(|&x| sides.iter().all(|&y| is_ink(x, y) == inked)).count() as u32
        };
        let (middle, crossed) = (line.centre().0, |left, right| columns(left, right, true) > 0);
        5 * columns(line.left, line.right, false) > line.width()
            && crossed(line.left, middle)
            && crossed(middle, line.right)
    };
    let long = lines.filter(|line| line.width() as f32 > SHORTEST * ink.letter as f32);
    long.filter(is_strike).max_by_key(|line| line.width())
}

/// `words` are measured in pixels.
pub(super) fn mark(words: &mut [Glyph], lines: &[Area], letter: u32) {
    for line in lines {
        let (left, right, y) = (line.left as f32, line.right as f32, line.centre().1 as f32);
        let overlap = |word: &Glyph| word.right.min(right) - word.left.max(left);
        let crosses = |word: &&mut Glyph| {
            word.angle == 0
                && overlap(word) > (letter as f32).min((word.right - word.left) / 2.0)
                && (0.05..0.55).contains(&((word.baseline - y) / word.size))
        };
        let crossed: Vec<_> = words.iter_mut().filter(crosses).collect();
        let length: f32 = crossed.iter().map(|word| overlap(word)).sum();
        // A form's line that was typed over runs on beyond the words.
        let is_strike = length > 0.7 * (right - left) && length > SHORTEST_SURE * letter as f32;
        for word in crossed.into_iter().filter(|word| !word.is_struck()) {
            let is_struck = is_strike && overlap(word) > 0.8 * (word.right - word.left);
            word.standing = Some(if is_struck { Standing::Struck } else { Standing::Doubtful });
        }
    }
}
