//! The numbers down the margin of a pleading, a transcript or a draft. They name places, and are no
//! part of the sentences beside them.

use super::fragments::Fragment;

const FEWEST: usize = 5;
/// A page that counts so many lines is ruled paper, even where nothing is written on them.
const FULL_PAGE: usize = 20;
/// A page with more is a table of figures.
const MOST: usize = 600;

#[derive(Clone, Copy)]
struct Number {
    fragment: usize,
    value: u32,
    middle: f32,
    baseline: f32,
    size: f32,
}

/// Takes them out, and gives each line's number to its first word.
pub(super) fn take(mut fragments: Vec<Fragment>) -> Vec<Fragment> {
    let mut columns = counts(&fragments);
    columns.retain(|column| numbers_lines(column, &fragments));
    if columns.is_empty() {
        return fragments;
    }
    for number in columns.iter().flatten() {
        let fragment = &mut fragments[number.fragment];
        fragment.words.remove(0);
        fragment.left = fragment.words.first().map_or(fragment.left, |word| word.left);
    }
    fragments.retain(|fragment| !fragment.words.is_empty());

    // A condensed transcript has several pages on a sheet, each with its own numbers on its left.
    columns.sort_by(|a, b| a[0].middle.total_cmp(&b[0].middle));
    for column in &columns {
        for Fragment { words, left, baseline, .. } in &mut fragments {
            let line = &mut words[0].line;
            if *left > column[0].middle || line.is_none() {
                *line = line_at(column, *baseline).or(*line);
            }
        }
    }
    fragments
}

/// The columns of numbers that count up by one or by five.
fn counts(fragments: &[Fragment]) -> Vec<Vec<Number>> {
    let number = |(fragment, Fragment { words, .. }): (usize, &Fragment)| {
        let word = &words[0];
        let value = word.text.parse().ok().filter(|_| !word.text.starts_with('+'))?;
        let middle = word.left.midpoint(word.right);
        Some(Number { fragment, value, middle, baseline: word.baseline, size: word.size })
    };
    let mut numbers: Vec<Number> = fragments.iter().enumerate().filter_map(number).collect();
    if !(FEWEST..MOST).contains(&numbers.len()) {
        return Vec::new();
    }
    numbers.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let mut columns: Vec<Vec<Number>> = Vec::new();
    for next in numbers {
        let leads_to_it = |column: &&mut Vec<Number>| {
            let last = column[column.len() - 1];
            let step = next.value.saturating_sub(last.value);
            let is_usual = match column[..] {
                [first, second, ..] => step == second.value - first.value,
                _ => step == 1 || step == 5 && next.value % 5 == 0,
            };
            is_usual && (next.middle - last.middle).abs() < 0.8 * next.size
        };
        match columns.iter_mut().rev().find(leads_to_it) {
            Some(column) => column.push(next),
            None => columns.push(vec![next]),
        }
    }
    columns.retain(|column| column.len() >= FEWEST);
    columns
}

/// A table or a list counts its entries too, but no sentence runs on from one to the next.
fn numbers_lines(column: &[Number], fragments: &[Fragment]) -> bool {
    let (mut running, mut blank, mut rows) = (0, 0, 0);
    for number in column {
        let own = &fragments[number.fragment];
        let is_other_number = |it: &Fragment| it.words.len() == 1 && it.is_figure();
        let level = fragments.iter().enumerate().filter(|(_, it)| it.is_level_with(own));
        let beside: Vec<&Fragment> =
            level.filter(|(at, _)| *at != number.fragment).map(|(_, it)| it).collect();
        let distance = |it: &Fragment| (it.left < own.left, (it.left - own.left).abs() as u32);
        let nearest = beside.iter().min_by_key(|it| distance(it));
        let words = if own.words.len() > 1 {
            Some(&own.words[1..])
        } else {
            nearest.map(|it| &it.words[..])
        };
        let is_counted = |it: &Fragment| it.first_word().parse() == Ok(number.value);
        rows += usize::from(beside.iter().any(|it| is_other_number(it) && !is_counted(it)));
        match words {
            None => blank += 1,
            Some([first, rest @ ..]) => {
                let is_exchange = matches!(&*first.text, "Q" | "Q." | "Q:" | "A" | "A." | "A:");
                let runs_on = rest.len() > 3 && first.text.starts_with(char::is_lowercase);
                running += usize::from(runs_on || is_exchange);
            }
            Some([]) => {}
        }
    }
    let is_ruled_paper = column.len() >= FULL_PAGE && column[0].value == 1 && is_even(column);
    rows * 4 <= column.len() && (running * 4 >= column.len() || is_ruled_paper && blank > 1)
}

fn is_even(column: &[Number]) -> bool {
    let pitch = column[1].baseline - column[0].baseline;
    column.windows(2).all(|pair| (pair[1].baseline - pair[0].baseline - pitch).abs() < 0.2 * pitch)
}

/// Counted from the nearest number, since only every fifth line may have one.
fn line_at(column: &[Number], baseline: f32) -> Option<u32> {
    let (first, last) = (column[0], column[column.len() - 1]);
    let pitch = (last.baseline - first.baseline) / (last.value - first.value) as f32;
    let distance = |number: &Number| (baseline - number.baseline) / pitch;
    let nearest = column.iter().min_by(|a, b| distance(a).abs().total_cmp(&distance(b).abs()))?;
    let lines = distance(nearest).round() as i32;
    let is_within = lines.unsigned_abs() < column[1].value - first.value;
    nearest.value.checked_add_signed(lines).filter(|&line| is_within && line > 0)
}
