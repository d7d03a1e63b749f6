//! Facts about characters and words, in any script.

use unicode_normalization::UnicodeNormalization;

pub const SOFT_HYPHEN: char = '\u{ad}';

pub fn is_right_to_left(c: char) -> bool {
    let script =
        matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}');
    script && !c.is_numeric()
}

pub fn mostly_right_to_left<'a>(texts: impl Iterator<Item = &'a str>) -> bool {
    let letters = texts.flat_map(str::chars).filter(|c| c.is_alphabetic());
    letters.map(|c| if is_right_to_left(c) { 1 } else { -1 }).sum::<i64>() > 0
}

/// Chinese and Japanese, which put no spaces between words. Korean does.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{2e80}'..='\u{312f}' | '\u{3190}'..='\u{9fff}' | '\u{f900}'..='\u{faff}'
        | '\u{ff00}'..='\u{ff9f}' | '\u{20000}'..='\u{323af}')
}

/// Whether a line that wraps between these two needs no space when it is joined.
pub fn joins_without_space(before: &str, after: &str) -> bool {
    before.ends_with(is_unspaced) && after.starts_with(is_unspaced)
}

pub fn ends_sentence(text: &str) -> bool {
    text.trim_end_matches(['"', '\'', '”', '’', '»', ')', ']', '」', '）'])
        .ends_with(['.', '!', '?', ':', ';', '。', '！', '？', '：', '；', '؟', '।'])
}

pub fn is_bullet(word: &str) -> bool {
    let mut characters = word.chars();
    characters.next().is_some_and(|c| "•◦▪▫■□●○◆◇♦❖►▶▸➢➤✓✔·∙‣⁃".contains(c))
        && characters.next().is_none()
}

pub fn is_tick_box(word: &str) -> bool {
    matches!(word, "[x]" | "[ ]" | "☐" | "☑" | "☒")
}

/// A dash, or a number or letter such as "3.", "(b)", "iv)", "[12]" or "4.2.1".
pub fn is_enumerator(word: &str) -> bool {
    if matches!(word, "-" | "–" | "—" | "*" | "o") {
        return true;
    }
    let inner =
        word.trim_start_matches(['(', '[', '（']).trim_end_matches(['.', ')', ']', '）', '、']);
    let closed = !word.ends_with(char::is_alphanumeric);
    let small_number = |part: &str| part.len() <= 3 && part.parse::<u16>().is_ok();
    let numbered = inner.split('.').all(small_number) && (closed || inner.contains('.'));
    let letter = inner.chars().count() == 1 && inner.starts_with(char::is_alphabetic);
    numbered || closed && (letter || is_roman(inner))
}

pub fn is_roman(word: &str) -> bool {
    (1..=6).contains(&word.len()) && word.chars().all(|c| "ivxlIVXL".contains(c))
}

pub fn is_currency(word: &str) -> bool {
    matches!(word, "$" | "€" | "£" | "¥" | "₹" | "US$" | "($" | "$(")
}

/// An amount, a date or the dash that stands for none.
pub fn is_figure(text: &str) -> bool {
    !text.contains(char::is_alphabetic)
        && text.contains(|c: char| c.is_numeric() || "—–-".contains(c))
}

/// A raised run of text, written so that it can't be taken for more of a number `before` it.
pub fn raised(text: &str, before: &str) -> String {
    let is_plain = text.chars().count() > LONGEST_MARK && !text.contains(char::is_numeric)
        || !text.contains(char::is_alphanumeric) && !text.contains(['+', '-', '−'])
        || is_ordinal_ending(text.trim())
        || text.trim() == "TM";
    if is_plain { text.to_owned() } else { shifted(text, before, RAISED, '^') }
}

pub fn is_ordinal_ending(text: &str) -> bool {
    ["st", "nd", "rd", "th", "er", "re", "ère", "ème", "nde"].contains(&&*text.to_lowercase())
}

/// The same for a lowered run. Letters stay as they are: "Cmax" is how people search for it.
pub fn lowered(text: &str, before: &str) -> String {
    if text.contains(char::is_numeric) {
        shifted(text, before, LOWERED, '_')
    } else {
        text.to_owned()
    }
}

/// A longer run of words is not a mark, but small print that was set high.
const LONGEST_MARK: usize = 8;
const LEVEL: &str = "0123456789+-−=()";
const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾";
const LOWERED: &str = "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎";

/// In Unicode's small forms where it has them all, and otherwise as people type it: "^a", "^(n+1)".
/// After a number it is "^3" too, since programs and models that normalize text make "2503" of "250³".
fn shifted(text: &str, before: &str, forms: &str, sign: char) -> String {
    let mark = text.trim();
    let is_digit = |c: char| c.is_ascii_digit();
    let would_fuse = before.strip_suffix(['.', ',']).unwrap_or(before).ends_with(is_digit)
        && text.trim_start_matches(['+', '-', '−']).starts_with(is_digit);
    let small = |c: char| match c {
        ',' | ' ' | '*' | '†' => Some(c),
        _ => LEVEL.chars().zip(forms.chars()).find(|pair| pair.0 == c).map(|pair| pair.1),
    };
    let written = mark.chars().map(small).collect::<Option<String>>();
    let written = written.filter(|_| !would_fuse).unwrap_or_else(|| {
        let is_whole =
            mark.chars().skip(1).all(is_digit) || mark.starts_with('(') && mark.ends_with(')');
        if is_whole { format!("{sign}{mark}") } else { format!("{sign}({mark})") }
    });
    text.replacen(mark, &written, 1)
}

/// Replaces forms that exist only for typesetting by the characters that people type.
pub fn push_plain(out: &mut String, c: char) {
    match c {
        '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' | '\u{2f00}'..='\u{2fdf}' => {
            out.extend(c.nfkc());
        }
        '\u{2010}' | '\u{2011}' => out.push('-'),
        // The bullets of Symbol and Wingdings, as Word exports them.
        '\u{f0b7}' | '\u{f0a7}' | '\u{f0d8}' | '\u{f076}' | '\u{f06c}' | '\u{f06e}'
        | '\u{f0fc}' => {
            out.push('•');
        }
        '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{feff}' => {}
        _ if c.is_whitespace() => out.push(' '),
        _ if c.is_control() => {}
        _ => out.push(c),
    }
}
