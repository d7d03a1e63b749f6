//! The page numbers of an earlier printing. A text that was set again, as filed contracts often are,
//! has them anywhere on its pages, and even in the middle of a sentence.

use super::{Joint, Line, Sheet, writing};

const FEWEST: usize = 3;
/// A page had at least so many words.
const FEWEST_WORDS: usize = 60;
/// A page may have had no number.
const LONGEST_STEP: u16 = 2;
const DASHES: [char; 3] = ['-', '–', '—'];

#[derive(Clone, Copy)]
struct Number {
    sheet: usize,
    line: usize,
    value: u16,
    words_before: usize,
}

/// Marks them as furniture. One that parts a sentence goes after its paragraph.
pub(super) fn mark(sheets: &mut [Sheet]) {
    let numbers = numbers(sheets);
    let follows = |a: &Number, b: &Number| {
        (1..=LONGEST_STEP).contains(&b.value.saturating_sub(a.value))
            && b.words_before - a.words_before >= FEWEST_WORDS
    };
    // Chapters count up too, but never start within a sentence.
    let parts = |it: &Number| parts_a_sentence(&sheets[it.sheet].lines, it.line);
    let runs = numbers.chunk_by(follows).filter(|it| it.len() >= FEWEST && it.iter().any(parts));
    for Number { sheet, line, .. } in Vec::from_iter(runs.flatten().rev().copied()) {
        let lines = &mut sheets[sheet].lines;
        lines[line].is_furniture = true;
        if parts_a_sentence(lines, line) {
            lines[line + 1].tokens[0].joint = Joint::Wrap;
            let goes_on = |it: &&Line| it.tokens[0].joint == Joint::Wrap && !it.is_furniture;
            let rest = lines[line + 1..].iter().take_while(goes_on).count();
            lines[line..=line + rest].rotate_left(1);
        }
    }
}

fn numbers(sheets: &[Sheet]) -> Vec<Number> {
    let (mut numbers, mut words_before) = (Vec::new(), 0);
    for (sheet, Sheet { lines, .. }) in sheets.iter().enumerate() {
        for (line, own) in lines.iter().enumerate().filter(|it| !it.1.is_furniture) {
            numbers.extend(value(own).map(|value| Number { sheet, line, value, words_before }));
            words_before += own.tokens.len();
        }
    }
    numbers
}

/// Of a line that is only "8", "- 8 -", "A-8" or "Page 8 of 12".
fn value(line: &Line) -> Option<u16> {
    let text = String::from_iter(line.tokens.iter().map(|it| it.text.to_lowercase()));
    let lettered = text.strip_prefix(char::is_alphabetic).filter(|it| it.starts_with(DASHES));
    let number = text.strip_prefix("page").or(lettered).unwrap_or(&text).trim_matches(DASHES);
    let (number, total) = number.split_once("of").unwrap_or((number, "0"));
    total.parse::<u16>().and(number.parse()).ok()
}

fn parts_a_sentence(lines: &[Line], at: usize) -> bool {
    let prose = |at: usize| lines.get(at).filter(|it| it.extents.len() == 1 && !it.is_furniture);
    let Some((above, below)) = at.checked_sub(1).and_then(prose).zip(prose(at + 1)) else {
        return false;
    };
    let (last, next) = (&above.tokens[above.tokens.len() - 1].text, &below.tokens[0].text);
    !writing::ends_sentence(last)
        && !writing::is_enumerator(next)
        && [last, next].iter().any(|it| it.starts_with(char::is_lowercase))
}
