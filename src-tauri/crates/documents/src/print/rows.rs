//! Fragments to rows: a line of prose, or the cells of a table that stand side by side.

use std::mem;

use super::{fragments::Fragment, writing};

/// Text that stands beside more lines than this is a column, not a cell.
pub(super) const TALLEST_CELL: usize = 6;
/// The lines of one cell are no further apart.
const CELL_PITCH: f32 = 1.65;

/// The lines of one cell, from the top. Never empty.
pub(super) type Cell = Vec<Fragment>;

pub(super) struct Row {
    /// Never empty.
    pub cells: Vec<Cell>,
}

impl Row {
    fn of(line: Fragment) -> Self {
        Self { cells: vec![vec![line]] }
    }

    pub fn lines(&self) -> impl Iterator<Item = &Fragment> {
        self.cells.iter().flatten()
    }

    pub fn first(&self) -> &Fragment {
        &self.cells[0][0]
    }

    /// Its one line, unless it is a table's row.
    pub fn prose(&self) -> Option<&Fragment> {
        (self.cells.len() == 1 && self.cells[0].len() == 1).then(|| self.first())
    }

    /// Left, first baseline, right and last baseline.
    pub fn bounds(&self) -> [f32; 4] {
        self.lines().fold([f32::MAX, f32::MAX, f32::MIN, f32::MIN], |[l, t, r, b], line| {
            [l.min(line.left), t.min(line.baseline), r.max(line.right), b.max(line.baseline)]
        })
    }
}

pub(super) fn assemble(fragments: Vec<Fragment>) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for fragment in fragments {
        if let Some(fragment) = extend(&mut rows, fragment) {
            rows.push(Row::of(fragment));
        }
    }
    rows.iter_mut().for_each(close_false_gaps);
    unweave_columns(rows)
}

/// Adds the fragment to the last row, or gives it back.
fn extend(rows: &mut Vec<Row>, next: Fragment) -> Option<Fragment> {
    let Some(row) = rows.last_mut() else { return Some(next) };
    let [_, top, _, bottom] = row.bounds();
    let column = row.cells.len() - 1;
    let cell = &row.cells[column];
    let last = &cell[cell.len() - 1];
    let em = last.size.max(next.size);
    let cell_right = cell.iter().map(|line| line.right).fold(f32::MIN, f32::max);

    if next.left > cell_right - 0.5 * em || next.is_level_with(last) && next.left > last.left {
        let reach = TALLEST_CELL as f32 * em;
        if !(top - reach..bottom + 0.8 * em).contains(&next.baseline) {
            return Some(next);
        }
        if column == 0 && !gather_first_cell(rows, &next) {
            return Some(next);
        }
        rows.last_mut()?.cells.push(vec![next]);
        return None;
    }

    let wraps = column > 0
        && (0.5 * em..CELL_PITCH * em).contains(&(next.baseline - last.baseline))
        && row.cells[column - 1].iter().all(|line| next.left > line.right - 0.5 * em)
        && !(last.is_figure() && next.is_figure());
    if wraps {
        row.cells[column].push(next);
        return None;
    }
    Some(next)
}

/// A first cell's lines look like prose until the second cell starts beside them. Makes them one
/// cell, unless they are so many as to be a column.
fn gather_first_cell(rows: &mut Vec<Row>, second: &Fragment) -> bool {
    let mut below: Option<&Fragment> = None;
    let mut lines = 0;
    for line in rows.iter().rev().map_while(Row::prose).take(TALLEST_CELL + 1) {
        let belongs = below.is_none_or(|below| {
            let beside = line.baseline > second.baseline - 0.8 * line.size;
            let wrapped = below.first_word().starts_with(char::is_lowercase)
                && !writing::ends_sentence(line.last_word());
            (0.0..CELL_PITCH * line.size).contains(&(below.baseline - line.baseline))
                && line.right < second.left
                && (beside || wrapped)
        });
        if !belongs {
            break;
        }
        (below, lines) = (Some(line), lines + 1);
    }
    if lines > TALLEST_CELL {
        return rows.last().is_some_and(|row| row.first().is_level_with(second));
    }
    if lines > 1 {
        let gathered =
            rows.drain(rows.len() - lines..).flat_map(|row| row.cells).flatten().collect();
        rows.push(Row { cells: vec![gathered] });
    }
    true
}

/// Not every wide gap parts two cells.
fn close_false_gaps(row: &mut Row) {
    if row.cells.len() == 1 {
        return;
    }
    let justified = is_justified_line(row);
    let mut cells: Vec<Cell> = Vec::new();
    for mut cell in mem::take(&mut row.cells) {
        let is_second = cells.len() == 1;
        let gap_before = match &cells[..] {
            [.., left, right] => right[0].left - left[0].right,
            _ => f32::MAX,
        };
        if let Some([before]) = cells.last_mut().map(Vec::as_mut_slice) {
            let lone = before.words.len() == 1;
            let word = before.last_word();
            // A tick box belongs to the nearer of the words around it.
            let gap = cell[0].left - before.right;
            let is_box = writing::is_tick_box(word) && gap < gap_before.min(1.5 * before.size);
            let is_marker = is_box
                || writing::is_bullet(word)
                || is_second && writing::is_enumerator(word) && !cell[0].is_figure();
            let is_sign = writing::is_currency(word) && cell[0].is_figure();
            if justified
                || lone && (is_marker || is_sign)
                || matches!(cell[0].first_word(), "%" | ")" | ")%")
            {
                before.append(cell.remove(0));
                cells.last_mut().into_iter().for_each(|before| before.append(&mut cell));
                continue;
            }
            // Statements set each sign at its column's left edge, close to the amount before it.
            if is_sign && let Some(sign) = before.words.pop() {
                before.right = before.words.last().map_or(before.right, |word| word.right);
                cell[0].words[0].spaced = true;
                cell[0].words.insert(0, sign);
            }
        }
        cells.push(cell);
    }
    row.cells = cells;
}

fn is_justified_line(row: &Row) -> bool {
    let is_word =
        |cell: &Cell| matches!(&cell[..], [line] if line.words.len() == 1 && !line.is_figure());
    let gap = |pair: &[Cell]| (pair[1][0].left - pair[0][0].right) / pair[0][0].size;
    let first = gap(&row.cells);
    row.cells.len() > 2
        && row.cells.iter().all(is_word)
        && row.cells.windows(2).all(|pair| gap(pair) < 4.0 && (gap(pair) - first).abs() < 0.08)
}

/// Some programs draw straight across columns of prose, which then look like a table.
fn unweave_columns(rows: Vec<Row>) -> Vec<Row> {
    let mut result = Vec::with_capacity(rows.len());
    let mut rest = rows.into_iter();
    loop {
        match woven_columns(rest.as_slice()) {
            Some((count, starts)) => {
                let mut lines: Vec<_> =
                    rest.by_ref().take(count).flat_map(|row| row.cells).flatten().collect();
                lines.sort_by_key(|line| column_of(line, &starts));
                result.extend(lines.into_iter().map(Row::of));
            }
            None => match rest.next() {
                Some(row) => result.push(row),
                None => return result,
            },
        }
    }
}

/// How many of these rows are prose in the columns of the first, and where those columns start.
fn woven_columns(rows: &[Row]) -> Option<(usize, Vec<f32>)> {
    let first = rows
        .first()
        .filter(|row| row.cells.len() > 1 && row.lines().any(|line| line.ems() > 10.0))?;
    let starts: Vec<f32> = first.cells[1..].iter().map(|cell| cell[0].left).collect();
    let fits = |line: &Fragment| {
        !line.is_figure()
            && starts.get(column_of(line, &starts)).is_none_or(|&next| line.right < next)
    };
    let count = rows.iter().take_while(|row| row.lines().all(fits)).count();
    let rows = &rows[..count];
    // A table drawn cell by cell has cells of several lines. Woven columns have almost none.
    let level = rows
        .iter()
        .filter(|row| row.cells.len() > 1 && row.cells[0].len() == 1 && row.cells[1].len() == 1);
    if level.count() < 4.max(count * 2 / 3) {
        return None;
    }
    let is_prose = |column: usize| {
        let lines: Vec<_> = rows
            .iter()
            .flat_map(Row::lines)
            .filter(|line| column_of(line, &starts) == column)
            .collect();
        let runs_on = |pair: &&[&Fragment]| {
            pair[0].ems() > 10.0
                && !writing::ends_sentence(pair[0].last_word())
                && pair[1].first_word().starts_with(char::is_lowercase)
        };
        lines.len() > 3 && lines.windows(2).filter(runs_on).count() * 2 >= lines.len()
    };
    (0..=starts.len()).all(is_prose).then_some((count, starts))
}

fn column_of(line: &Fragment, starts: &[f32]) -> usize {
    starts.iter().filter(|&&start| line.left > start - 2.5 * line.size).count()
}
