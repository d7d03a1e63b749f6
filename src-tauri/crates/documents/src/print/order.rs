//! Two cases in which the order of drawing says nothing: a table that was not drawn row by row, and
//! the values of a form, which are drawn after the page.

use super::{fragments::Fragment, paragraphs::NARROWEST_COLUMN, rows::TALLEST_CELL, writing};

/// A table's rows are no further apart.
const ROW_GAP: f32 = 3.5;
const FEWEST_ROWS: usize = 3;

pub(super) fn correct(fragments: Vec<Fragment>) -> Vec<Fragment> {
    // Fragments are sorted by these. Each starts as the fragment's turn, and its rank in that turn.
    let mut keys: Vec<(usize, usize, i64)> = (0..fragments.len()).map(|at| (at, 0, 0)).collect();
    for table in scrambled_tables(&fragments) {
        let turn = table.iter().copied().min().unwrap_or(0);
        for (rank, at) in table.into_iter().enumerate() {
            keys[at] = (turn, rank, 0);
        }
    }
    for (at, value) in fragments.iter().enumerate().filter(|(_, line)| line.is_overlaid()) {
        if let Some(label) = label_of(value, &fragments) {
            let offset = if fragments[label].is_near_line_of(value) {
                (value.left - fragments[label].left).ceil() as i64
            } else {
                i64::MAX
            };
            keys[at] = (keys[label].0, keys[label].1, offset);
        }
    }
    let mut keyed: Vec<_> = keys.into_iter().zip(fragments).collect();
    keyed.sort_by_key(|(key, _)| *key);
    keyed.into_iter().map(|(_, fragment)| fragment).collect()
}

/// The page's own text that is nearest on the value's line, or else nearest above it.
fn label_of(value: &Fragment, fragments: &[Fragment]) -> Option<usize> {
    let labels = || fragments.iter().enumerate().filter(|(_, label)| !label.is_overlaid());
    let gap = |label: &Fragment| (label.left - value.right).max(value.left - label.right);
    let beside = labels()
        .filter(|(_, label)| label.is_near_line_of(value))
        .min_by(|a, b| gap(a.1).total_cmp(&gap(b.1)));
    let above = || {
        labels()
            .filter(|(_, label)| label.baseline < value.baseline && gap(label) < 0.0)
            .max_by(|a, b| a.1.baseline.total_cmp(&b.1.baseline))
    };
    beside.or_else(above).map(|(at, _)| at)
}

/// Each as its fragments, row by row.
fn scrambled_tables(fragments: &[Fragment]) -> Vec<Vec<usize>> {
    let is_prose = prose(fragments);
    let mut cells: Vec<usize> =
        (0..fragments.len()).filter(|&at| !is_prose[at] && !fragments[at].is_overlaid()).collect();
    cells.sort_by(|&a, &b| fragments[a].baseline.total_cmp(&fragments[b].baseline));
    let step = |a: usize, b: usize| {
        (fragments[b].baseline - fragments[a].baseline) / fragments[a].size.min(fragments[b].size)
    };
    let mut rows: Vec<Vec<usize>> =
        cells.chunk_by(|&a, &b| step(a, b) < 0.25).map(Vec::from).collect();
    for row in &mut rows {
        row.sort_by(|&a, &b| fragments[a].left.total_cmp(&fragments[b].left));
    }

    let is_scrambled = |table: &&[Vec<usize>]| {
        let rows = table.iter().filter(|row| row.len() > 1).count();
        let broken = table.iter().filter(|row| is_broken(row, fragments)).count();
        let cells = table.iter().flatten();
        let figures = cells.clone().filter(|&&at| fragments[at].is_figure()).count();
        // Lists of names in several columns look the same, but have no figures.
        broken >= FEWEST_ROWS && broken * 2 >= rows && figures * 7 >= cells.count()
    };
    let without_titles = |table: &[Vec<usize>]| {
        let first = table.iter().position(|row| row.len() > 1).unwrap_or(0);
        let last = table.iter().rposition(|row| row.len() > 1).unwrap_or(0);
        table[first..table.len().min(last + 2)].concat()
    };
    rows.chunk_by(|a, b| step(a[0], b[0]) < ROW_GAP)
        .filter(is_scrambled)
        .map(without_titles)
        .collect()
}

/// Whether neighbours in a row were drawn in reverse, or far apart.
fn is_broken(row: &[usize], fragments: &[Fragment]) -> bool {
    (1..row.len()).any(|column| {
        let (left, right) = (row[column - 1], row[column]);
        let cell = &fragments[right];
        let in_column_of_figures = right
            .checked_sub(1)
            .map(|before| &fragments[before])
            .is_some_and(|before| cell.is_figure() && before.is_figure() && before.is_above(cell));
        // Where one table ends and another starts beside it, both are whole.
        let starts_next_table = column > 1 && column + 1 < row.len() && !cell.is_figure();
        (right < left || right - left > TALLEST_CELL + 1 || in_column_of_figures)
            && !starts_next_table
    })
}

/// Marks the lines that were drawn as running text, one under the other.
fn prose(fragments: &[Fragment]) -> Vec<bool> {
    let stacked =
        |a: &Fragment, b: &Fragment| a.is_above(b) && b.baseline - a.baseline < 2.6 * a.size;
    let runs_on = |pair: &&[Fragment]| {
        pair[0].ems() > NARROWEST_COLUMN
            && !writing::ends_sentence(pair[0].last_word())
            && pair[1].first_word().starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase())
    };
    let marks = |stack: &[Fragment]| {
        vec![stack.windows(2).filter(runs_on).count() * 5 >= stack.len(); stack.len()]
    };
    fragments.chunk_by(stacked).flat_map(marks).collect()
}
