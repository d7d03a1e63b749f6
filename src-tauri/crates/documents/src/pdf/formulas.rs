//! Formulas whose meaning lies in their layout, which a line of their symbols doesn't keep.

use super::marks::Marks;
use crate::print::Glyph;

/// So many signs on a page are looked at.
const MOST_SIGNS: usize = 100;

/// Whether a page has limits over or under a sign, a root's bar, or a bracket around several lines.
pub(super) fn are_stacked(glyphs: &[Glyph], marks: &Marks) -> bool {
    let signs = glyphs.iter().filter(|glyph| glyph.text.starts_with(is_sign));
    signs.take(MOST_SIGNS).any(|sign| match &*sign.text {
        // Tables use it as a tick too.
        "√" => marks.lines.iter().any(|(bar, _)| {
            let (along, down) = sign.upright(bar.p0.x.min(bar.p1.x) as f32, bar.p0.y as f32);
            (along - sign.right).abs() < 0.1 * sign.size
                && (down - sign.baseline).abs() < 1.2 * sign.size
        }),
        "∑" | "∏" | "∫" | "∮" | "⋃" | "⋂" => glyphs.iter().any(|limit| {
            limit.size < 0.85 * sign.size
                && (sign.left..sign.right).contains(&limit.left.midpoint(limit.right))
                && (limit.baseline - sign.baseline).abs() < 2.5 * sign.size
        }),
        _ => true,
    })
}

/// The range holds the pieces that tall brackets are built from.
fn is_sign(c: char) -> bool {
    matches!(c, '√' | '∑' | '∏' | '∫' | '∮' | '⋃' | '⋂' | '⎛'..='⎭')
}
