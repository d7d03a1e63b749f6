//! The numbers of clauses. Taking a figure for one would hide a change, so each rule errs the other way.

use std::ops::Range;

use carrel_text::{Page, Part, amounts_in};

use crate::tokens::Text;

/// So many tokens may stand between "clauses" and the last number of its list.
const LONGEST_LIST: usize = 12;

/// Whether what starts at that byte of a line is a figure with a unit, such as "2.5 mg".
pub(crate) fn is_amount(page: &Page, at: usize, line: &Range<usize>) -> bool {
    let start = &page.text[at..page.text.floor_char_boundary(line.end.min(at + 40))];
    let Some(first) = amounts_in(start, page.language).into_iter().next() else { return false };
    let is_title = start[first.digits.end..].trim_start().starts_with(char::is_uppercase);
    first.digits.start == 0 && (first.scale.is_some() || (first.unit.is_some() && !is_title))
}

/// "4.2" gives 4 and 2.
pub(crate) fn numbers(label: &str) -> Option<Vec<u16>> {
    let parts = number_of(label).split('.');
    parts.map(|it| it.parse().ok().filter(|_| it.len() <= 3)).collect()
}

/// "Section 4.2." gives "4.2".
pub(crate) fn number_of(label: &str) -> &str {
    label.rsplit(' ').next().unwrap_or_default().trim_matches(['.', ':', '(', ')'])
}

/// Whether a list could go on so: 4.2 with 4.3, 4.2.1, 5 or 5.1.
pub(crate) fn follows(before: &[u16], next: &[u16]) -> bool {
    let same = before.iter().zip(next).take_while(|(a, b)| a == b).count();
    next.get(same).is_some_and(|&it| it == before.get(same).map_or(1, |last| last + 1))
        && next[same + 1..].iter().all(|&it| it <= 1)
}

/// Whether these tokens could be a label and no more: "4.2", "(b)", "iv." or "Article IV".
pub(crate) fn could_be(text: &Text, tokens: Range<usize>) -> bool {
    let is_number = |word: &str| {
        numbers(word).is_some()
            || word.chars().count() == 1 && word.starts_with(char::is_alphabetic)
            || word.chars().all(|c| "ivxlIVXL".contains(c))
    };
    let words = Vec::from_iter(tokens.map(|at| text.word(at)).filter(|it| !"().:-".contains(it)));
    match words[..] {
        [] => true,
        [number] => is_number(number),
        [part, number] => names_part(part) && is_number(number),
        _ => false,
    }
}

/// Whether the token is a clause's number, as in "clauses 4 and 9".
pub(crate) fn is_reference(text: &Text, at: usize) -> bool {
    let is_of_list = |word: &&str| {
        numbers(word).is_some()
            || [",", "(", ")", "-", "and", "or", "to", "through"].contains(word)
            || (word.len() == 1 && word.starts_with(char::is_alphabetic))
    };
    let mut before = (at.saturating_sub(LONGEST_LIST)..at).rev().map(|at| text.word(at));
    let is_listed = at > 0 && !names_part(text.word(at - 1));
    before
        .find(|it| !is_of_list(it))
        .is_some_and(|word| names_part(word) && (!is_listed || word.ends_with(['s', 'S'])))
}

pub(crate) fn names_part(word: &str) -> bool {
    let word = word.trim_end_matches(['s', 'S']);
    ["§", "paragraph", "subsection"].iter().any(|it| it.eq_ignore_ascii_case(word))
        || Part::starting(&format!("{word} 1")).is_some()
}
