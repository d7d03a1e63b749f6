//! Plain text and source code.

use super::outline::{Kind, Outline};
use crate::print::writing;

/// The widths at which people and programs wrap prose, in columns.
const WRAPPED: std::ops::RangeInclusive<usize> = 40..=132;

pub(super) fn read(text: &str, outline: &mut Outline) {
    each_paragraph(text, outline, |lines, outline| match lines {
        [title, rule] if is_rule(rule) && !is_rule(title) => outline.block(Kind::Heading, title),
        _ => {
            let widest = lines.iter().map(|line| columns(line)).max().unwrap_or(0);
            outline.verbatim(lines[0].trim());
            for pair in lines.windows(2) {
                let (above, below) = (pair[0].trim(), pair[1].trim());
                if !WRAPPED.contains(&widest) || !is_wrap(pair[0], below, widest) {
                    outline.line_break();
                } else if !writing::joins_without_space(above, below) && !ends_in_hyphen(above) {
                    outline.text(" ");
                }
                outline.verbatim(below);
            }
        }
    });
}

pub(super) fn read_code(text: &str, outline: &mut Outline) {
    each_paragraph(text, outline, |lines, outline| outline.verbatim(&lines.join("\n")));
}

/// `read` is given one line or more, none of them blank.
fn each_paragraph(text: &str, outline: &mut Outline, read: impl Fn(&[&str], &mut Outline)) {
    for (index, page) in text.split('\u{c}').enumerate() {
        if index > 0 {
            outline.mark(Kind::Break, "");
        }
        let lines: Vec<&str> = page.lines().map(str::trim_end).collect();
        for paragraph in lines.split(|line| line.is_empty()).filter(|lines| !lines.is_empty()) {
            read(paragraph, outline);
            outline.end();
        }
    }
}

fn is_rule(line: &str) -> bool {
    line.len() >= 3 && ['=', '-', '~'].iter().any(|&mark| line.chars().all(|c| c == mark))
}

fn ends_in_hyphen(line: &str) -> bool {
    line.strip_suffix('-').is_some_and(|stem| stem.ends_with(char::is_alphabetic))
}

fn columns(line: &str) -> usize {
    line.chars().map(|c| 1 + usize::from(writing::is_unspaced(c))).sum()
}

/// A line wraps if it is full and in mid-sentence. Logs, lists and tables keep their lines.
fn is_wrap(above: &str, below: &str, widest: usize) -> bool {
    let next_word = below.split_whitespace().next().unwrap_or_default();
    let is_aligned = |line: &str| line.trim().contains("   ") || line.trim().contains(['\t', '|']);
    let in_prose = next_word.starts_with(|c: char| c.is_alphabetic() || "\"“(".contains(c))
        && !next_word.ends_with(':')
        && !writing::is_enumerator(next_word)
        && !is_aligned(above)
        && !is_aligned(below);
    let full = columns(above) + columns(next_word) + 8 > widest;
    let runs_on = next_word.starts_with(char::is_lowercase) && !writing::ends_sentence(above);
    in_prose
        && above.contains(|c| c == ' ' || writing::is_unspaced(c))
        && (full || runs_on && columns(above) * 2 > widest)
}
