//! The words of a text that carry its meaning.

use std::{collections::HashSet, sync::LazyLock};

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use crate::facts::grouped;

/// English only. In other languages, the commonest words just weigh little.
static STOP_WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    "a about according after all also am an and any are as at be been being but by can could did do does \
     document documents each for from give had has have he her here his how i if in into is it its many me \
     mentioned much my of on or our please say says she should so some such tell than that the their them \
     then there these they this those to was we were what when where which while who whom whose why will \
     with would you your"
        .split(' ')
        .collect()
});

/// More than this in a query only slows the search.
const MAX_TERMS: usize = 64;

/// What a passage must hold. Each string is a word or a phrase, in which no character is special.
#[derive(Debug, Clone, Copy)]
pub enum Words<'a> {
    Any(&'a [String]),
    All(&'a [String]),
}

impl Words<'_> {
    /// Whatever their order and their endings.
    pub fn are_in(self, text: &str) -> bool {
        let held = stems(text);
        let is_held = |phrase: &String| stems(phrase).is_subset(&held);
        match self {
            Self::Any(phrases) => phrases.iter().any(is_held),
            Self::All(phrases) => phrases.iter().all(is_held),
        }
    }
}

/// What to look for in the index. A query of stop words alone is taken as it is.
pub fn search_terms(query: &str) -> Vec<String> {
    let all = words(query);
    let telling: Vec<String> =
        all.iter().filter(|word| !STOP_WORDS.contains(word.as_str())).cloned().collect();
    let mut seen = HashSet::new();
    let terms = if telling.is_empty() { all } else { telling };
    terms.into_iter().filter(|term| seen.insert(term.clone())).take(MAX_TERMS).collect()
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

/// The forms in which two texts are compared: "8,980" is "8980", and "ends" is "end".
pub fn stems(text: &str) -> HashSet<String> {
    words(text).iter().filter(|word| !is_stop_word(word)).map(|word| stem(word)).collect()
}

/// Of one word in lower case.
pub fn stem(word: &str) -> String {
    match is_number(word) {
        true => word.replace(',', ""),
        false => Stemmer::create(Algorithm::English).stem(word).into_owned(),
    }
}

pub fn is_stop_word(word: &str) -> bool {
    STOP_WORDS.contains(word)
}

pub fn is_number(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit())
}

/// In lower case. Chinese and Japanese have no spaces, so each pair of neighbours counts as a word.
pub fn words(text: &str) -> Vec<String> {
    // A footnote's raised mark is no digit of the number before it.
    let text = text.chars().map(|c| if "⁰¹²³⁴⁵⁶⁷⁸⁹".contains(c) { ' ' } else { c });
    let text = text.nfkc().collect::<String>().to_lowercase().replace('’', "'");
    let mut words = Vec::new();
    let is_unspaced = |c: char| matches!(c, '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{20000}'..='\u{323AF}');
    let characters: Vec<char> = text.chars().collect();
    for run in characters.chunk_by(|&a, &b| is_unspaced(a) == is_unspaced(b)) {
        if is_unspaced(run[0]) {
            words.extend(run.windows(run.len().min(2)).map(String::from_iter));
        } else {
            let run = String::from_iter(run);
            words.extend(run.unicode_words().map(|word| word.trim_end_matches("'s").to_owned()));
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_query_keeps_its_telling_words_once() {
        assert_eq!(
            search_terms("What is the tenant’s RENT in 12.3, and the rent?"),
            ["tenant", "rent", "12.3"]
        );
        assert_eq!(search_terms("to be"), ["to", "be"]);
        assert_eq!(search_terms("PDF的租金"), ["pdf", "的租", "租金"]);
        assert!(search_terms("?!").is_empty());
    }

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
