//! A language's stop words and stems, which the index and the query share.

use std::{
    collections::{HashMap, HashSet},
    sync::LazyLock,
};

use icu_segmenter::WordSegmenter;
use rust_stemmers::Stemmer;
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;
use whatlang::Lang;

use super::{KNOWN, Language};
use crate::words::{self, is_number, is_unspaced, pairs, words};

/// More than this in a query only slows the search.
const MAX_TERMS: usize = 64;
/// With no stemmer, so many first letters stand for a word.
const STEM_LETTERS: usize = 6;

static SMALL_WORDS: LazyLock<HashMap<Lang, HashSet<&str>>> = LazyLock::new(|| {
    let list = |name| stop_words::lookup(name).unwrap_or_default().iter().copied().collect();
    KNOWN.iter().map(|&(lang, name, ..)| (lang, list(name))).collect()
});

impl Language {
    /// Of a word in lower case. In any language but English, "not" is one.
    pub fn is_stop_word(self, word: &str) -> bool {
        if self.is_english() { words::is_stop_word(word) } else { self.is_small_word(word) }
    }

    pub(super) fn is_small_word(self, word: &str) -> bool {
        SMALL_WORDS.get(&self.0).is_some_and(|all| all.contains(word))
    }

    /// Of one word in lower case. "8,980" is "8980".
    pub fn stem(self, word: &str) -> String {
        match KNOWN.iter().find(|it| it.0 == self.0).and_then(|it| it.2) {
            _ if is_number(word) => word.replace(',', ""),
            Some(algorithm) => Stemmer::create(algorithm).stem(word).into_owned(),
            None if word.contains(|c| is_unspaced(c) || is_hangul(c)) => word.into(),
            None => word.graphemes(true).take(STEM_LETTERS).collect(),
        }
    }

    /// The forms in which two texts are compared.
    pub fn stems(self, text: &str) -> HashSet<String> {
        let telling = words(text).into_iter().filter(|word| !self.is_stop_word(word));
        telling.map(|word| self.stem(&word)).collect()
    }

    /// What to look for in the index. A query of stop words alone is taken as it is.
    pub fn search_terms(self, query: &str) -> Vec<String> {
        let segmenter = WordSegmenter::new_dictionary(Default::default());
        let in_words = |run: &str| {
            let cuts = Vec::from_iter(segmenter.segment_str(run));
            cuts.windows(2).map(|it| run[it[0]..it[1]].to_owned()).collect()
        };
        // Korean writes its endings onto the word, and has no stemmer.
        let in_parts = |word: String| match word.chars().all(is_hangul) && !self.is_stop_word(&word)
        {
            true => pairs(&word),
            false => vec![word],
        };
        let all = Vec::from_iter(words::cut(query, in_words).into_iter().flat_map(in_parts));
        let telling = Vec::from_iter(all.iter().filter(|word| !self.is_stop_word(word)).cloned());
        let (terms, mut seen) = (if telling.is_empty() { all } else { telling }, HashSet::new());
        terms.into_iter().filter(|term| seen.insert(term.clone())).take(MAX_TERMS).collect()
    }

    /// A passage or a phrase as the index is given it. The index stems English itself.
    pub fn for_index(self, text: &str) -> String {
        if self.is_english() {
            return text.into();
        }
        let word = |word: &str| match word.chars().next() {
            // With each letter set apart, a word of any length is found as a phrase.
            Some(first) if is_unspaced(first) => format!(" {word} "),
            Some(first) if first.is_alphabetic() => word
                .nfkc()
                .collect::<String>()
                .to_lowercase()
                .split(['\'', '’'])
                .map(|it| self.stem(it) + " ")
                .collect(),
            _ => word.into(),
        };
        text.split_word_bounds().map(word).collect()
    }
}

fn is_hangul(c: char) -> bool {
    ('\u{AC00}'..='\u{D7A3}').contains(&c)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn terms(code: &str, query: &str) -> String {
        Language::from_code(code).unwrap().search_terms(query).join(" ")
    }

    #[test]
    fn a_query_keeps_its_telling_words_once() {
        let query = "What is the tenant’s RENT in 12.3, and the rent?";
        assert_eq!(terms("eng", query), "tenant rent 12.3");
        assert_eq!(terms("eng", "to be"), "to be");
        assert_eq!(terms("eng", "?!"), "");
        assert_eq!(terms("deu", "Wie hoch ist die Miete?"), "hoch miete");
    }

    #[test]
    fn a_query_with_no_spaces_is_cut_into_words() {
        assert_eq!(terms("cmn", "PDF合同的租金"), "pdf 合同 租金");
        assert_eq!(terms("jpn", "契約の家賃は"), "契約 家賃");
        assert_eq!(terms("tha", "สัญญาและบ้าน"), "สัญญา บ้าน");
        assert_eq!(terms("kor", "임대료는"), "임대 대료 료는");
    }

    #[test]
    fn each_known_language_has_stop_words() {
        assert!(KNOWN.iter().all(|it| !SMALL_WORDS[&it.0].is_empty()));
    }
}
