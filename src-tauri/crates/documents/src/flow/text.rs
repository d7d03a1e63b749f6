//! Plain text and source code.

use super::{
    outline::{Kind, Outline},
    typed_table::{self, could_be_row},
};
use crate::print::writing;

/// The widths at which people and programs wrap prose, in columns.
const WRAPPED: std::ops::RangeInclusive<usize> = 40..=132;

/// With every line ending in `\n`, plain spaces, and none of a saved terminal log's colour codes.
pub(super) fn plain(text: &str) -> String {
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n");
    let mut pieces = text.split("\u{1b}[");
    let first = pieces.next().into_iter();
    let rest = pieces.map(|piece| {
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        rest.strip_prefix(|c: char| c.is_ascii_alphabetic()).unwrap_or(piece)
    });
    let text = String::from_iter(first.chain(rest)).replace(['\u{a0}', '\u{202f}'], " ");
    text.replace(['\r', '\u{85}', '\u{2028}', '\u{2029}'], "\n")
}

pub(super) fn read(text: &str, outline: &mut Outline) {
    each_paragraph(text, outline, |lines, outline| match lines {
        [title, rule] if is_rule(rule) && !is_rule(title) => {
            outline.block(Kind::Heading(if rule.starts_with('=') { 1 } else { 2 }), title);
        }
        _ => {
            let (mut written, mut at) = (0, 0);
            let is_alike = |a: &&str, b: &&str| could_be_row(a) == could_be_row(b);
            for run in lines.chunk_by(is_alike) {
                if let Some(table) = could_be_row(run[0]).then(|| typed_table::parse(run)).flatten()
                {
                    write_prose(&lines[written..at], outline);
                    table.write(outline);
                    written = at + run.len();
                }
                at += run.len();
            }
            write_prose(&lines[written..], outline);
        }
    });
}

fn write_prose(lines: &[&str], outline: &mut Outline) {
    let Some(first) = lines.first() else { return };
    let widest = lines.iter().map(|line| columns(line)).max().unwrap_or(0);
    outline.verbatim(first.trim());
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

pub(super) fn read_code(text: &str, outline: &mut Outline) {
    each_paragraph(text, outline, |lines, outline| {
        outline.start(Kind::Code);
        outline.verbatim(&lines.join("\n"));
    });
}

/// `read` is given one line or more, none of them blank.
fn each_paragraph(text: &str, outline: &mut Outline, read: impl Fn(&[&str], &mut Outline)) {
    for (index, page) in text.split('\u{c}').enumerate() {
        if index > 0 {
            outline.start_section();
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

pub(super) fn columns(line: &str) -> usize {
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
