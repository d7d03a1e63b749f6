//! A fraction that is stacked within a line of text. Its halves would read as lines of their own.

use super::marks::Marks;
use crate::print::Glyph;

/// In points.
const LONGEST_BAR: f64 = 120.0;
/// A page with more short lines is a drawing or a table.
const MOST_BARS: usize = 150;

pub(super) fn write_in_line(glyphs: &mut Vec<Glyph>, marks: &Marks) {
    let bars = marks.lines.iter().map(|(line, _)| line);
    let bars = bars.filter(|it| (it.p0.y - it.p1.y).abs() < 0.1 && it.length() < LONGEST_BAR);
    if bars.clone().count() > MOST_BARS {
        return;
    }
    for bar in bars {
        let (left, right) = (bar.p0.x.min(bar.p1.x) as f32, bar.p0.x.max(bar.p1.x) as f32);
        rewrite(glyphs, left, right, bar.p0.y as f32);
    }
}

fn rewrite(glyphs: &mut Vec<Glyph>, left: f32, right: f32, y: f32) -> Option<()> {
    let (mut above, mut below, mut beside) = (Vec::new(), Vec::new(), None);
    for (at, glyph) in glyphs.iter().enumerate() {
        let depth = (glyph.baseline - y) / glyph.size;
        if glyph.angle != 0 || !(-0.75..1.35).contains(&depth) {
            continue;
        }
        let gap = (glyph.left - right).max(left - glyph.right) / glyph.size;
        match (gap < -0.1, depth) {
            (true, ..-0.05) => above.push(at),
            (true, 0.6..) => below.push(at),
            // The line runs through text.
            (true, _) => return None,
            (false, 0.15..0.45) if gap < 0.8 => beside = Some(at),
            _ => {}
        }
    }
    let line = &glyphs[beside?];
    // A bar is as long as the longer half. A table's rule is as long as its column.
    let width = |half: &[usize]| Some(glyphs[*half.last()?].right - glyphs[half[0]].left);
    if (width(&above)?.max(width(&below)?) - (right - left)).abs() > 0.5 * line.size {
        return None;
    }
    let half = |half: &[usize]| {
        let text = String::from_iter(half.iter().map(|&at| &*glyphs[at].text));
        let is_one_term = text.chars().all(|c| c.is_alphanumeric() || matches!(c, '.' | ','));
        if is_one_term { text } else { format!("({text})") }
    };
    let text = format!("{}/{}", half(&above), half(&below));
    // After a whole number it must not run into that.
    let follows_digit = glyphs.iter().any(|glyph| {
        glyph.baseline == line.baseline
            && (0.0..0.3 * line.size).contains(&(left - glyph.right + 0.5))
            && glyph.text.ends_with(char::is_numeric)
    });
    let left = if follows_digit { left + 0.2 * line.size } else { left };
    glyphs[above[0]] =
        Glyph { text, left, right, spaced: true, starts_cell: false, ..line.clone() };
    above[1..].iter().chain(&below).for_each(|&at| glyphs[at].text.clear());
    glyphs.retain(|glyph| !glyph.text.is_empty());
    Some(())
}
