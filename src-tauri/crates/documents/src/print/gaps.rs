//! Two cases in which the width of a gap misleads: typewritten prose that was justified with extra
//! spaces, and a statement's amounts, which can stand as close as words do.

use super::{fragments::Fragment, writing};

/// Eight spaces of a typewriter.
const WIDEST_SPACE: f32 = 4.9;
/// Of a line of prose. One that plainly goes on with a sentence may have two less.
const FEWEST_WORDS: usize = 6;

pub(super) fn correct(fragments: Vec<Fragment>) -> Vec<Fragment> {
    let is_beside = |a: &Fragment, b: &Fragment| a.is_level_with(b) && b.left > a.left;
    let lines: Vec<&[Fragment]> = fragments.chunk_by(is_beside).collect();
    let is_prose = |at: usize| {
        let around = [at.checked_sub(1), Some(at).filter(|at| at + 1 < lines.len())];
        let mut pairs = around.into_iter().flatten().map(|at| (lines[at], lines[at + 1]));
        let goes_on = at > 0
            && matches!(lines[at - 1], [above] if !writing::ends_sentence(above.last_word()))
            && lines[at][0].first_word().starts_with(char::is_lowercase);
        is_typed_words(lines[at], FEWEST_WORDS - if goes_on { 2 } else { 0 })
            && !pairs.clone().any(|(above, below)| share_columns(above, below))
            && pairs.any(|(above, below)| runs_on(above, below))
    };
    let lines: Vec<_> = (0..lines.len()).map(|at| (lines[at].len(), is_prose(at))).collect();

    let mut corrected = Vec::with_capacity(fragments.len());
    let mut rest = fragments.into_iter();
    for (count, is_prose) in lines {
        let line = rest.by_ref().take(count);
        if is_prose {
            corrected.extend(line.reduce(|mut whole, next| {
                whole.append(next);
                whole
            }));
        } else {
            line.for_each(|fragment| part_amounts(fragment, &mut corrected));
        }
    }
    corrected
}

/// Words in type of one width, with no gap or rule between them that only a table would have.
fn is_typed_words(line: &[Fragment], fewest: usize) -> bool {
    let words = line.iter().flat_map(|fragment| &fragment.words);
    let mut widths = words.map(|it| (it.right - it.left) / it.text.chars().count() as f32);
    let is_near = |pair: &[Fragment]| {
        pair[1].left - pair[0].right < WIDEST_SPACE * pair[0].size
            && !(pair[1].words[0].starts_cell || pair[1].is_overlaid())
    };
    line.len() > 1
        && !line[line.len() - 1].is_figure()
        && line.windows(2).all(is_near)
        && widths.clone().count() >= fewest
        && widths.next().is_some_and(|first| widths.all(|width| (width / first - 1.0).abs() < 0.05))
}

/// Whether each cell of the line that has fewer starts where one of the other does.
fn share_columns(above: &[Fragment], below: &[Fragment]) -> bool {
    let (few, many) = if above.len() < below.len() { (above, below) } else { (below, above) };
    let is_aligned = |cell: &Fragment| {
        let at = many.partition_point(|other| other.left < cell.left - 0.3 * cell.size);
        many.get(at).is_some_and(|other| other.left < cell.left + 0.3 * cell.size)
    };
    few.len() > 1 && few.iter().all(is_aligned)
}

/// Whether a sentence goes on from one line to the next, or both end at one margin.
fn runs_on(above: &[Fragment], below: &[Fragment]) -> bool {
    let (Some(end), Some(start), Some(last)) = (above.last(), below.first(), below.last()) else {
        return false;
    };
    let is_mid_sentence = !writing::ends_sentence(end.last_word())
        && (start.first_word().starts_with(char::is_lowercase) || below.len() == 1);
    (0.0..2.6 * end.size).contains(&(start.baseline - end.baseline))
        && (is_mid_sentence || (end.right - last.right).abs() < 0.3 * end.size)
}

/// "$ 1,200 $ 1,350" is two cells.
fn part_amounts(fragment: Fragment, parts: &mut Vec<Fragment>) {
    let starts_amount = |words: &[super::Glyph]| {
        matches!(words, [before, sign, _] if writing::is_currency(&sign.text)
            && before.text.contains(char::is_numeric))
    };
    if !fragment.is_figure() || !fragment.words.windows(3).any(starts_amount) {
        return parts.push(fragment);
    }
    let Fragment { words, baseline, size, .. } = fragment;
    let amounts = words.chunk_by(|_, next| !writing::is_currency(&next.text));
    parts.extend(amounts.map(|words| {
        let (left, right) = (words[0].left, words[words.len() - 1].right);
        Fragment { words: words.to_vec(), left, right, baseline, size }
    }));
}
