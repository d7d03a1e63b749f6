//! Which line ends are the author's, and which are only where the line was full.

use super::{
    Joint, Line, Token, blocks::Block, fragments::Fragment, glyph::Frame, rows::Row, writing,
};

/// A line that is narrower stands alone, even if no wider one is near.
pub(super) const NARROWEST_COLUMN: f32 = 11.0;
/// How many lines above and below show where a line could have reached.
const NEARBY: usize = 3;

pub(super) fn join(blocks: Vec<Block>, frame: Frame) -> Vec<Line> {
    let pitch = usual_pitch(&blocks);
    let mut joints = Vec::new();
    let mut above: Option<&Row> = None;
    for Block { rows, .. } in &blocks {
        let runs_on = above.is_some_and(|above| runs_into_next_column(above, &rows[0]));
        joints.push(if runs_on { Joint::Wrap } else { Joint::Paragraph });
        joints.extend((1..rows.len()).map(|at| joint_before(rows, at, pitch)));
        above = rows.last();
    }
    let rows = blocks.into_iter().flat_map(|block| block.rows);
    rows.zip(joints).map(|(row, joint)| line(row, joint, frame)).collect()
}

/// The distance between the lines of a paragraph on this page.
fn usual_pitch(blocks: &[Block]) -> f32 {
    let pairs = blocks.iter().flat_map(|block| block.rows.windows(2));
    let mut pitches: Vec<f32> = pairs
        .filter_map(|pair| pair[0].prose().zip(pair[1].prose()))
        .filter(|(a, b)| a.ems() > NARROWEST_COLUMN && same_size(a, b))
        .filter(|(a, _)| !writing::ends_sentence(a.last_word()))
        .map(|(a, b)| (b.baseline - a.baseline) / b.size)
        .collect();
    pitches.sort_by(f32::total_cmp);
    pitches.get(pitches.len() / 2).map_or(1.3, |pitch| pitch.max(1.1))
}

fn same_size(a: &Fragment, b: &Fragment) -> bool {
    a.size.max(b.size) < 1.15 * a.size.min(b.size)
}

fn is_in_capitals(line: &Fragment) -> bool {
    let has = |test: fn(char) -> bool| line.words.iter().any(|word| word.text.contains(test));
    has(char::is_uppercase) && !has(char::is_lowercase)
}

fn is_mid_sentence(above: &Fragment, below: &Fragment) -> bool {
    !writing::ends_sentence(above.last_word())
        && below.first_word().starts_with(char::is_lowercase)
        && !writing::is_enumerator(below.first_word())
}

fn runs_into_next_column(above: &Row, below: &Row) -> bool {
    above.prose().zip(below.prose()).is_some_and(|(a, b)| {
        a.ems() > NARROWEST_COLUMN
            && b.baseline < a.baseline
            && same_size(a, b)
            && is_mid_sentence(a, b)
    })
}

fn joint_before(rows: &[Row], at: usize, usual_pitch: f32) -> Joint {
    let (upper, lower) = (&rows[at - 1], &rows[at]);
    let b = lower.first();
    let pitch = (lower.bounds()[1] - upper.bounds()[3]) / b.size;
    let ([a_cell], [_]) = (&upper.cells[..], &lower.cells[..]) else {
        return if pitch > 2.4 { Joint::Paragraph } else { Joint::Line };
    };
    let a = &a_cell[a_cell.len() - 1];

    let nearby = &rows[at.saturating_sub(NEARBY + 1)..rows.len().min(at + NEARBY)];
    let lines = nearby.iter().filter_map(Row::prose).filter(|line| same_size(line, a));
    let room = lines.map(|line| line.right).fold(a.right, f32::max) - a.right;
    let next_word = b.words[0].right - b.words[0].left;
    // Beside a figure, lines end where the one above did, however wide those below are.
    let before = at
        .checked_sub(2)
        .and_then(|at| rows[at].prose())
        .filter(|line| line.ems() > NARROWEST_COLUMN && is_mid_sentence(line, a));
    let room = before.map_or(room, |line| room.min(line.right - a.right));
    let full = a.ems() > NARROWEST_COLUMN && room < next_word + 1.5 * a.size;

    let ended = writing::ends_sentence(a.last_word());
    let spread = pitch > 1.25 * usual_pitch;
    let listed = writing::is_enumerator(a.first_word()) || writing::is_bullet(a.first_word());
    let indented = b.left > a.left + 0.8 * b.size && !listed;
    let starts_item = writing::is_bullet(b.first_word())
        || writing::is_tick_box(b.first_word())
        || writing::is_enumerator(b.first_word())
            && (ended || !full || listed || matches!(a.last_word(), "and" | "or"));
    let nearly_full = a.ems() > NARROWEST_COLUMN
        || a.last_word().ends_with('-')
        || room < 0.5 * (a.right - a.left);
    // A clause's first line may be indented deeply, and still takes most of the width.
    let is_set_right = a.left - b.left > (6.0 * b.size).max(0.5 * (a.right - a.left));
    let after_title = is_set_right || is_in_capitals(a) && !is_in_capitals(b);

    if is_mid_sentence(a, b) && nearly_full && pitch < 1.6 * usual_pitch {
        Joint::Wrap
    } else if spread || !same_size(a, b) {
        Joint::Paragraph
    } else if starts_item {
        Joint::Line
    } else if ended && (indented || !full && a.ems() > 3.0 && !a.last_word().ends_with(':')) {
        Joint::Paragraph
    } else if full && !after_title {
        Joint::Wrap
    } else {
        Joint::Line
    }
}

fn line(row: Row, joint: Joint, frame: Frame) -> Line {
    let extent = |cell: &Vec<Fragment>| {
        cell.iter().fold((f32::MAX, f32::MIN), |(l, r), line| (l.min(line.left), r.max(line.right)))
    };
    let (extents, size) = (row.cells.iter().map(extent).collect(), row.first().size);
    let mut tokens = Vec::new();
    let mut level: Option<(f32, f32)> = None;
    for (column, cell) in row.cells.into_iter().enumerate() {
        for (line, fragment) in cell.into_iter().enumerate() {
            let mut opening = Some(match (column, line) {
                (0, 0) => joint,
                (_, 0) => Joint::Cell,
                _ => Joint::Wrap,
            });
            let moved = level
                .is_none_or(|(baseline, size)| (fragment.baseline - baseline).abs() > 0.5 * size);
            level = Some((fragment.baseline, fragment.size));
            for word in fragment.words {
                let starts_line = moved && opening.is_some();
                let inner = if word.spaced { Joint::Space } else { Joint::None };
                let joint = opening.take().unwrap_or(inner);
                tokens.push(Token {
                    edges: frame.edges(&word),
                    text: word.text,
                    joint,
                    starts_line,
                    standing: word.standing,
                    line: word.line,
                });
            }
        }
    }
    Line { tokens, extents, size, is_furniture: false }
}
