//! Recognized words to glyphs, with the sizes and baselines that their boxes only hint at.

use carrel_text::Standing;

use super::{Line, Word};
use crate::print::{Glyph, writing};

/// Which way most lines run. OCR may read a line that is not upright.
pub(super) fn usual_angle(lines: &[Line]) -> i16 {
    let angles: Vec<_> = lines.iter().map(|line| angle(line)).collect();
    let votes = |angle: &i16| angles.iter().filter(|vote| **vote == Some(*angle)).count();
    // The last of equals wins, so a page of single words is upright.
    [270, 180, 90, 0].into_iter().max_by_key(votes).unwrap_or(0)
}

pub(super) fn reads_leftwards<'a>(words: impl Iterator<Item = &'a Word>) -> bool {
    writing::mostly_right_to_left(words.map(|word| &*word.text))
}

/// They are measured in pixels.
pub(super) fn glyphs(lines: Vec<Line>) -> Vec<Glyph> {
    let usual = usual_angle(&lines);
    let mut glyphs = Vec::new();
    let mut sizes = Vec::new();
    for line in lines {
        let (start, angle) = (glyphs.len(), angle(&line).unwrap_or(usual));
        for Word { text, edges, is_doubtful } in line {
            let mut plain = String::new();
            text.trim().chars().for_each(|c| writing::push_plain(&mut plain, c));
            let word = Glyph::filling(plain, angle, edges);
            if word.size > 0.0 && !word.text.is_empty() {
                glyphs.push(Glyph { standing: is_doubtful.then_some(Standing::Doubtful), ..word });
            }
        }
        sizes.push((start..glyphs.len(), level(&mut glyphs[start..])));
    }

    // Lines of one size differ in height, by whether they happen to have tall letters.
    let mut sorted: Vec<f32> = sizes.iter().map(|(_, size)| *size).collect();
    sorted.sort_by(f32::total_cmp);
    let body = sorted.get(sorted.len() / 2).copied().unwrap_or(0.0);
    for (line, size) in sizes {
        let size = if (0.65 * body..1.25 * body).contains(&size) { body } else { size };
        glyphs[line].iter_mut().for_each(|word| word.size = size);
    }
    glyphs
}

/// A word's box hugs its ink. Puts a line's words on one baseline, and gives the line's size.
fn level(line: &mut [Glyph]) -> f32 {
    let mut by_size: Vec<_> = line.iter().map(|word| (word.size, word.baseline)).collect();
    by_size.sort_by(|a, b| a.0.total_cmp(&b.0));
    let Some(&(size, baseline)) = by_size.get(by_size.len() * 3 / 4) else { return 0.0 };
    // On a crooked scan the baseline drifts, so each word stays near its own.
    for word in line {
        word.baseline = baseline.clamp(word.baseline - 0.2 * size, word.baseline + 0.2 * size);
    }
    size * 1.12
}

/// Which way a line runs, from where its first and last words are.
fn angle(line: &[Word]) -> Option<i16> {
    let [first, .., last] = line else { return None };
    let moved = |side: usize| {
        last.edges[side] + last.edges[side + 2] - first.edges[side] - first.edges[side + 2]
    };
    let leftwards = reads_leftwards(line.iter());
    let (across, down) = if leftwards { (-moved(0), -moved(1)) } else { (moved(0), moved(1)) };
    Some(match (across.abs() >= down.abs(), across >= 0.0, down >= 0.0) {
        (true, true, _) => 0,
        (true, false, _) => 180,
        (false, _, true) => 90,
        (false, _, false) => 270,
    })
}
