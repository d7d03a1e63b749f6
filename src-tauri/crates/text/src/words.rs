//! The words of a text that carry its meaning.

use std::{collections::HashSet, sync::LazyLock};

use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use crate::{
    Language,
    numerals::{ascii_digit, grouped, is_digit},
};

/// Those of English. "Not", "may" and the like are not among them: a claim's sense turns on those.
static STOP_WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    "a about according after all also am an and any are as at be been being but by can could did do does \
     document documents each for from give had has have he her here his how i if in into is it its many me \
     mentioned much my of on or our please say says she should so some such tell than that the their them \
     then there these they this those to was we were what when where which while who whom whose why will \
     with would you your"
        .split(' ')
        .collect()
});

/// What a passage must hold. Each string is a word or a phrase, in which no character is special.
#[derive(Debug, Clone, Copy)]
pub enum Words<'a> {
    Any(&'a [String]),
    All(&'a [String]),
}

impl Words<'_> {
    /// Whatever their order and their endings.
    pub fn are_in(self, text: &str, language: Language) -> bool {
        let held = language.stems(text);
        let is_held = |phrase: &String| language.stems(phrase).is_subset(&held);
        match self {
            Self::Any(phrases) => phrases.iter().any(is_held),
            Self::All(phrases) => phrases.iter().all(is_held),
        }
    }
}

/// Each word that has hyphens between its letters, without them: "sublease" for "sub-lease".
pub fn joined_words(text: &str) -> Vec<String> {
    const HYPHENS: [char; 4] = ['-', '\u{ad}', '‐', '‑'];
    let words = text.split(|c: char| !c.is_alphabetic() && !HYPHENS.contains(&c));
    let words = words.map(|word| word.trim_matches(HYPHENS)).filter(|word| word.contains(HYPHENS));
    words.map(|word| word.replace(HYPHENS, "")).collect()
}

/// `text`, and the same with and without commas between the thousands of its numbers.
pub fn number_spellings(text: &str) -> Vec<String> {
    let respelled = |spell: fn(&str) -> String| -> String {
        let is_amount = |word: &str| {
            let groups = word.split('.').next().unwrap_or_default().split(',');
            word.starts_with(|c: char| matches!(c, '1'..='9'))
                && word.bytes().all(|byte| byte.is_ascii_digit() || b",.".contains(&byte))
                && groups.skip(1).last().is_none_or(|last| last.len() == 3)
        };
        let word = |it: &str| if is_amount(it) { spell(&it.replace(',', "")) } else { it.into() };
        text.split_word_bounds().map(word).collect()
    };
    let mut spellings = vec![text.to_owned()];
    for other in [respelled(str::to_owned), respelled(grouped)] {
        if !spellings.contains(&other) {
            spellings.push(other);
        }
    }
    spellings
}

/// The forms in which two English texts are compared: "8,980" is "8980", and "ends" is "end".
pub fn stems(text: &str) -> HashSet<String> {
    Language::ENGLISH.stems(text)
}

/// Of one English word in lower case.
pub fn stem(word: &str) -> String {
    Language::ENGLISH.stem(word)
}

pub fn is_stop_word(word: &str) -> bool {
    STOP_WORDS.contains(word)
}

pub fn is_number(word: &str) -> bool {
    word.starts_with(is_digit)
}

/// In lower case. In a script with no spaces, each pair of neighbours counts as a word: a dictionary
/// would cut the same words differently in two sentences.
pub fn words(text: &str) -> Vec<String> {
    cut(text, pairs)
}

/// In lower case. `unspaced` cuts a run of a script that has no spaces.
pub(crate) fn cut(text: &str, unspaced: impl Fn(&str) -> Vec<String>) -> Vec<String> {
    // A footnote's raised mark is no digit of the number before it.
    let text = text
        .chars()
        .map(|c| if "⁰¹²³⁴⁵⁶⁷⁸⁹".contains(c) { ' ' } else { ascii_digit(c) });
    let text = text.nfkc().collect::<String>().to_lowercase().replace('’', "'");
    let mut words = Vec::new();
    let characters: Vec<char> = text.chars().collect();
    for run in characters.chunk_by(|&a, &b| is_unspaced(a) == is_unspaced(b)) {
        let run = String::from_iter(run);
        if run.starts_with(is_unspaced) {
            words.extend(unspaced(&run));
        } else {
            words.extend(run.unicode_words().map(|word| word.trim_end_matches("'s").to_owned()));
        }
    }
    words
}

pub(crate) fn pairs(run: &str) -> Vec<String> {
    let letters = Vec::from_iter(run.graphemes(true));
    letters.windows(letters.len().clamp(1, 2)).map(<[&str]>::concat).collect()
}

/// Whether it is of Chinese, Japanese, Thai, Lao, Burmese or Khmer.
pub(crate) fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{0E00}'..='\u{0EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' | '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{20000}'..='\u{323AF}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stems_match_across_endings_ligatures_and_separators() {
        assert_eq!(stems("The ﬁnal payments: $8,980"), stems("a final payment of 8980"));
        assert_ne!(stems("1.5"), stems("15"));
    }

    #[test]
    fn amounts_and_words_with_hyphens_have_other_spellings_and_decimals_and_codes_have_none() {
        assert_eq!(number_spellings("$12500.50"), ["$12500.50", "$12,500.50"]);
        assert_eq!(number_spellings("pay 1,25,000"), ["pay 1,25,000", "pay 125000", "pay 125,000"]);
        for only in ["15,50", "0.1234", "00123", "A1234", "999"] {
            assert_eq!(number_spellings(only), [only]);
        }
        assert_eq!(joined_words("A sub-lease - or e‑mail, in 2030-31 -ish"), ["sublease", "email"]);
    }
}
