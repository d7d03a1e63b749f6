//! Whether a line reads like a title.

use crate::print::writing;

const MOST_WORDS: usize = 12;
const MOST_CHARACTERS: usize = 100;
/// In bytes. A title in large type may fill a few lines.
const LONGEST_LARGE: usize = 200;
/// How much larger than the body's the type of each level is, from the first.
const SCALES: [f32; 3] = [1.6, 1.3, 1.14];

pub(crate) fn is_short(line: &str) -> bool {
    line.chars().nth(MOST_CHARACTERS).is_none() && line.split(' ').nth(MOST_WORDS).is_none()
}

/// Short, unpunctuated, and of few words or with capitals on most.
pub(super) fn is_title(line: &str) -> bool {
    reads_as_title(line, 4)
}

/// After a number a title may be longer, or close with a stop: "1. DEFINITIONS."
pub(super) fn is_numbered_title(rest: &str) -> bool {
    match rest.strip_suffix(['.', ':']) {
        Some(title) => !title.contains(". ") && reads_as_title(title, 0),
        None => reads_as_title(rest, 8) && !rest.ends_with(" and") && !rest.ends_with(" or"),
    }
}

/// What stands after "Article IV" is its title, unless it is a sentence.
pub(super) fn could_name_a_part(rest: &str) -> bool {
    let unspaced = rest.chars().filter(|&c| writing::is_unspaced(c)).count();
    rest.len() <= LONGEST_LARGE
        && unspaced <= 2 * MOST_WORDS
        && !writing::ends_sentence(rest.trim_end_matches(')'))
        && (is_short(rest) || !rest.contains(". "))
}

fn reads_as_title(title: &str, few_words: usize) -> bool {
    if !title.starts_with(char::is_uppercase) || !is_short(title) {
        return false;
    }
    let long =
        title.split(' ').filter(|word| word.chars().filter(|c| c.is_alphabetic()).count() > 3);
    let lower = long.clone().filter(|word| word.starts_with(char::is_lowercase)).count();
    let long = long.count();
    long > 0
        && !title.ends_with(['.', ',', ';', ':', '!'])
        && !title.contains(": ")
        && (lower * 4 <= long || title.split(' ').count() <= few_words)
}

/// Large type makes a title in any script, with capitals or without.
pub(super) fn level_by_size(line: &str, scale: f32) -> Option<u8> {
    let level = (1..).zip(SCALES).find(|(_, least)| scale >= *least)?.0;
    let could_be = line.len() <= LONGEST_LARGE
        && line.chars().filter(|c| c.is_alphabetic()).count() > 1
        && !line.starts_with(char::is_lowercase)
        && !line.ends_with(['.', ',', ';', '。', '，']);
    could_be.then_some(level)
}

/// A title and its page number.
pub(super) fn is_contents_entry(line: &str) -> bool {
    let before_page = line.trim_end_matches(|c: char| c.is_ascii_digit());
    (1..=3).contains(&(line.len() - before_page.len()))
        && (before_page.ends_with(' ') && is_short(line) || before_page.trim_end().ends_with(".."))
        && line.split(' ').nth(2).is_some()
}

/// The first sentence of a long caption, or all of a short one.
pub(super) fn opening(caption: &str) -> &str {
    // The label has its own stops: "Fig. 12. ".
    const LONGEST_LABEL: usize = 16;
    let stop = caption.match_indices(". ").find(|(at, _)| *at > LONGEST_LABEL);
    stop.filter(|_| !is_short(caption)).map_or(caption, |(at, _)| &caption[..=at])
}
