//! A cell that is merged down in a table with no rules. It shows by standing level with the middle
//! of several rows, and not with the row that it was drawn in.

use std::slice;

use super::{
    fragments::Fragment,
    rows::{Cell, Row},
};

/// How far a cell may be from the middle of its rows, and how far it must be from that of its own.
const SLACK: f32 = 0.3;
const MOST_ROWS: usize = 12;
/// More words are a panel of text beside a table, and not a value that its rows share.
const LONGEST_VALUE: usize = 12;

/// Writes such a first cell into each of its rows. A table's first row is its header, and is left.
pub(super) fn share(rows: &mut Vec<Row>) {
    for at in 1..rows.len() {
        let Some(covered) = covered(rows, at) else { continue };
        let cell = rows[at].cells.remove(0);
        for index in covered {
            let baseline = rows[index].bounds()[1];
            let copy = cell.iter().map(|line| Fragment { baseline, ..line.clone() });
            rows[index].cells.insert(0, copy.collect());
        }
    }
    rows.retain(|row| !row.cells.is_empty());
}

/// The rows that the first cell of a row stands beside, if they are several.
fn covered(rows: &[Row], at: usize) -> Option<Vec<usize>> {
    let (cell, beside) = rows[at].cells.split_first()?;
    // One that was drawn between two rows may have become a row of its own.
    let own = if beside.is_empty() { at + 1 } else { at };
    let rest = if beside.is_empty() { &rows.get(own)?.cells } else { beside };
    let (em, words) = (cell[0].size, cell.iter().map(|line| line.words.len()).sum::<usize>());
    let right = cell.iter().map(|line| line.right).fold(f32::MIN, f32::max);
    let lacks_it = |cells: &[Cell]| {
        let is_under = |(a, b): (&Cell, &Cell)| a[0].left < b[0].right && b[0].left < a[0].right;
        cells.len() == rest.len()
            && cells[0][0].left > right
            && (cells[0][0].size / rest[0][0].size - 1.0).abs() < 0.01
            && cells.iter().zip(rest).all(is_under)
    };
    let is_in_body = |first: usize| first > 0 && rows[first - 1].cells.len() > 1;
    if words > LONGEST_VALUE || !lacks_it(rest) {
        return None;
    }

    let ((top, bottom), (first, last)) = (baselines(rest), baselines(slice::from_ref(cell)));
    let middle = first.midpoint(last);
    let is_centred = |top: f32, bottom: f32| (top.midpoint(bottom) - middle).abs() < SLACK * em;
    if middle > bottom + SLACK * em && own == at && is_in_body(at) {
        let below = (at + 1..rows.len()).take(MOST_ROWS);
        let mut below = below.take_while(|&it| lacks_it(&rows[it].cells));
        return Some((at..=below.find(|&it| is_centred(top, rows[it].bounds()[3]))?).collect());
    }
    // A whole line below the row above, it would head the rows that follow.
    let is_between = (SLACK * em..em).contains(&(top - middle))
        && is_in_body(at - 1)
        && lacks_it(&rows[at - 1].cells)
        && is_centred(rows[at - 1].bounds()[1], bottom);
    is_between.then(|| vec![at - 1, own])
}

/// The highest and the lowest.
fn baselines(cells: &[Cell]) -> (f32, f32) {
    let all = cells.iter().flatten().map(|line| line.baseline);
    all.fold((f32::MAX, f32::MIN), |(top, bottom), it| (top.min(it), bottom.max(it)))
}
