//! A byte-level BPE tokenizer whose ids are also the order of its merges, as tiktoken's are.
//!
//! Such a one needs only its vocabulary. The `tokenizers` crate also builds the list of merges, which
//! for the embedder's 180,000 tokens takes several times the memory of the model.

use std::{collections::HashMap, fs::File, io::BufReader, path::Path};

use serde::Deserialize;
use tokenizers::{
    OffsetReferential, OffsetType, PreTokenizedString, PreTokenizer, PreTokenizerWrapper,
};

use crate::{Result, unusable};

/// In characters. Merging costs the square of a word's length, and only junk is longer.
const LONGEST_WORD: usize = 256;

#[derive(Debug, Deserialize)]
pub(crate) struct Ranks {
    pre_tokenizer: PreTokenizerWrapper,
    model: Model,
}

#[derive(Debug, Deserialize)]
struct Model {
    vocab: HashMap<Box<str>, u32>,
}

impl Ranks {
    /// From a `tokenizer.json`.
    pub fn read(path: &Path) -> Result<Self> {
        let file = BufReader::new(File::open(path).map_err(unusable)?);
        serde_json::from_reader(file).map_err(unusable)
    }

    /// A special token's name is text like any other.
    pub fn encode(&self, text: &str) -> Result<Vec<u32>> {
        let mut words = PreTokenizedString::from(text);
        self.pre_tokenizer.pre_tokenize(&mut words).map_err(unusable)?;
        let words = words.get_splits(OffsetReferential::Normalized, OffsetType::None);
        Ok(words.into_iter().flat_map(|(word, ..)| self.merged(word)).collect())
    }

    fn merged(&self, word: &str) -> Vec<u32> {
        let rank = |piece: &str| self.model.vocab.get(piece).copied();
        if let Some(whole) = rank(word) {
            return vec![whole];
        }
        let starts = word.char_indices().map(|(at, _)| at);
        let mut cuts = Vec::from_iter(starts.chain([word.len()]).take(LONGEST_WORD + 1));
        let best = |cuts: &[usize]| {
            let pairs = cuts.windows(3).zip(1..);
            pairs.filter_map(|(pair, at)| Some((rank(&word[pair[0]..pair[2]])?, at))).min()
        };
        while let Some((_, between)) = best(&cuts) {
            cuts.remove(between);
        }
        let mut tokens = Vec::from_iter(cuts.windows(2).filter_map(|it| rank(&word[it[0]..it[1]])));
        let rest = cuts.last().map_or("", |&end| &word[end..]);
        if !rest.is_empty() {
            tokens.extend(self.merged(rest));
        }
        tokens
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pair_with_the_lowest_id_merges_first_and_a_long_word_loses_nothing() {
        let ranks: Ranks = serde_json::from_str(
            r#"{"pre_tokenizer": {"type": "WhitespaceSplit"},
                "model": {"vocab": {"a": 0, "b": 1, "c": 2, "bc": 3, "ab": 4, "abca": 5}}}"#,
        )
        .unwrap();
        assert_eq!(ranks.encode("abc abca abb").unwrap(), [0, 3, 5, 4, 1]);
        assert_eq!(ranks.encode(&"a".repeat(600)).unwrap(), [0; 600]);
    }
}
