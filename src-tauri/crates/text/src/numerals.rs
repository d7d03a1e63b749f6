//! Numbers as each language writes them: 1,200.50, 1.200,50, 1 200,50 or ١٢٠٠٫٥٠.

use crate::{Language, language::DecimalMark};

const SMALL_NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve \
    thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
/// The zeros of Arabic, Persian, Devanagari, Bengali, Thai and full-width digits.
const ZEROS: [char; 6] = ['٠', '۰', '०', '০', '๐', '０'];
/// These part thousands in any language. A plain space does so only where the comma can't.
const GROUPING: [char; 5] = ['\u{2009}', '\u{202f}', '\'', '’', '٬'];
const SPACES: [char; 2] = [' ', '\u{a0}'];

/// A run of letters, or of digits with the marks inside them.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Token<'a> {
    pub start: usize,
    pub text: &'a str,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// If it is only digits.
    pub fn whole(&self) -> Option<u16> {
        String::from_iter(self.text.chars().map(ascii_digit)).parse().ok()
    }
}

/// Any other character stays as it is.
pub fn ascii_digit(c: char) -> char {
    let value = |zero: &char| char::from_digit(u32::from(c).checked_sub(u32::from(*zero))?, 10);
    if c.is_ascii() { c } else { ZEROS.iter().find_map(value).unwrap_or(c) }
}

pub(crate) fn is_digit(c: char) -> bool {
    ascii_digit(c).is_ascii_digit()
}

pub(crate) fn tokens(text: &str, language: Language) -> Vec<Token<'_>> {
    let takes_spaces = language.decimal_mark() != DecimalMark::Point;
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(skipped) = text[at..].find(|c: char| c.is_alphabetic() || is_digit(c)) {
        let (start, rest) = (at + skipped, &text[at + skipped..]);
        let is_figure = rest.starts_with(is_digit);
        let goes_on = |&(at, c): &(usize, char)| {
            let (before, after) = (&rest[..at], &rest[at + c.len_utf8()..]);
            match c {
                _ if !is_figure => c.is_alphabetic(),
                '.' | ',' | '٫' => after.starts_with(is_digit),
                _ if GROUPING.contains(&c) || (takes_spaces && SPACES.contains(&c)) => {
                    let last = before
                        .chars()
                        .rev()
                        .take(5)
                        .take_while(|&c| is_digit(c) || ".,".contains(c));
                    let last = Vec::from_iter(last);
                    last.len() <= 3
                        && last.into_iter().all(is_digit)
                        && after.chars().take(4).take_while(|&c| is_digit(c)).count() == 3
                }
                _ => is_digit(c),
            }
        };
        at = start + rest.char_indices().find(|it| !goes_on(it)).map_or(rest.len(), |(at, _)| at);
        tokens.push(Token { start, text: &text[start..at] });
    }
    tokens
}

/// A token of digits with no mark but a decimal point. A language's custom decides only where the
/// figure itself leaves a doubt: "1.200" and "1,200".
pub(crate) fn plain(figure: &str, language: Language) -> String {
    let kept = figure.chars().filter(|c| !GROUPING.contains(c) && !SPACES.contains(c));
    let bare = String::from_iter(kept.map(|c| if c == '٫' { '.' } else { ascii_digit(c) }));
    let is_grouped = bare.chars().count() < figure.chars().count();
    let Some(last) = bare.rfind(['.', ',']) else { return bare };
    let (whole, mark, end) = (&bare[..last], &bare[last..=last], &bare[last + 1..]);
    let parts_thousands = match (whole.contains(mark), whole.contains(['.', ','])) {
        // "4.2.1" is a clause.
        (true, _) if end.len() != 3 => return bare.replace(',', "."),
        (true, _) => true,
        (_, true) => false,
        _ if is_grouped || end.len() != 3 || whole.starts_with('0') => false,
        _ => match language.decimal_mark() {
            DecimalMark::Point => mark == ",",
            DecimalMark::Comma => mark == "." && whole.len() <= 3,
            DecimalMark::Either => whole.len() <= 3,
        },
    };
    [&*whole.replace(['.', ','], ""), if parts_thousands { "" } else { "." }, end].concat()
}

/// A number in one spelling: "08,980.50" is "8980.5", and "ninety" is "90".
pub(crate) fn value(token: &str, language: Language) -> Option<String> {
    if !token.starts_with(is_digit) {
        let among =
            |names: &str| names.split(' ').position(|name| name.eq_ignore_ascii_case(token));
        let spelled = among(SMALL_NUMBERS).or_else(|| among(TENS).map(|at| 20 + 10 * at));
        return spelled.filter(|_| language.is_english()).map(|number| number.to_string());
    }
    let plain = plain(token, language);
    let digits = match plain.matches('.').count() {
        1 => plain.trim_end_matches('0').trim_end_matches('.'),
        _ => &plain,
    };
    let digits = digits.trim_start_matches('0');
    Some(if digits.starts_with(is_digit) { digits.into() } else { format!("0{digits}") })
}

pub(crate) fn grouped(value: &str) -> String {
    let mut grouped = value.to_owned();
    let whole = value.find('.').unwrap_or(value.len());
    (1..whole).rev().skip(2).step_by(3).for_each(|at| grouped.insert(at, ','));
    grouped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_by_its_own_marks_and_else_by_its_language() {
        for (code, text, wanted) in [
            ("eng", "1,200.50 1.200,50 1’200.50 1,25,000", "1200.5 1200.5 1200.5 125000"),
            ("eng", "1,200 1.200 0,125 15,50 4.2.1 12 500", "1200 1.2 0.125 15.5 4.2.1 12 500"),
            ("deu", "1.200,50; 1.200; 1,200; 1.200.000; 4.2", "1200.5 1200 1.2 1200000 4.2"),
            ("fra", "1 200,50 et 1\u{a0}200\u{a0}000, en 2030 150", "1200.5 1200000 2030 150"),
            ("rus", "1 200,125 и 3,5 100", "1200.125 3.5 100"),
            ("spa", "1.200 o 1,200 o 1,25", "1200 1200 1.25"),
            ("ara", "١٬٢٠٠٫٥٠ و ۲۰۳۱", "1200.5 2031"),
            ("cmn", "租金为１２００元", "1200"),
        ] {
            let language = Language::from_code(code).unwrap();
            let values =
                tokens(text, language).into_iter().filter_map(|it| value(it.text, language));
            assert_eq!(Vec::from_iter(values).join(" "), wanted, "{text}");
        }
    }
}
