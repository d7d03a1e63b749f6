//! `tokenizer.json`: text to tokens, and a token to its bytes.

use std::path::Path;

use carrel_engine::Token;
use tokenizers::{DecoderWrapper, Tokenizer};

use crate::mlx::error::{Error, Result};

const FILE: &str = "tokenizer.json";

#[derive(Debug)]
pub struct Vocabulary {
    tokenizer: Tokenizer,
    byte_level: bool,
}

impl Vocabulary {
    /// `size` is the number of tokens that the model has embeddings for.
    pub fn read(folder: &Path, size: usize) -> Result<Self> {
        let mut tokenizer = Tokenizer::from_file(folder.join(FILE)).map_err(failed)?;
        // Left over from training in some files, and would cut a document without a word.
        tokenizer.with_padding(None).with_truncation(None).map_err(failed)?;
        if let Some(last) = tokenizer.get_vocab(true).into_values().max()
            && last as usize >= size
        {
            return Err(failed(format!("it has a token {last}, and the model has only {size}")));
        }
        let byte_level = tokenizer.get_decoder().is_some_and(is_byte_level);
        Ok(Self { tokenizer, byte_level })
    }

    pub fn encode(&self, text: &str) -> Result<Vec<Token>> {
        Ok(self.tokenizer.encode_fast(text, false).map_err(failed)?.get_ids().to_vec())
    }

    /// Empty for the unused tokens that pad a model's vocabulary.
    pub fn piece(&self, token: Token) -> Vec<u8> {
        let text = self.tokenizer.id_to_token(token).unwrap_or_default();
        if self.tokenizer.get_added_vocabulary().get_added_tokens_decoder().contains_key(&token) {
            text.into_bytes()
        } else if self.byte_level {
            text.chars().map(byte_written_as).collect::<Option<_>>().unwrap_or(text.into_bytes())
        } else {
            sentence_piece(&text)
        }
    }

    pub fn token(&self, text: &str) -> Option<Token> {
        self.tokenizer.token_to_id(text)
    }

    pub fn markers(&self) -> Vec<String> {
        let added = self.tokenizer.get_added_vocabulary().get_added_tokens_decoder();
        added.values().map(|token| token.content.clone()).collect()
    }

    pub fn leading_token(&self) -> Result<Option<Token>> {
        let framed = self.tokenizer.encode_fast("a", true).map_err(failed)?;
        let plain = self.encode("a")?;
        Ok(framed.get_ids().first().filter(|&first| Some(first) != plain.first()).copied())
    }
}

fn failed(cause: impl ToString) -> Error {
    Error::file(FILE, cause)
}

fn is_byte_level(decoder: &DecoderWrapper) -> bool {
    match decoder {
        DecoderWrapper::ByteLevel(_) => true,
        DecoderWrapper::Sequence(steps) => steps.get_decoders().iter().any(is_byte_level),
        _ => false,
    }
}

/// Byte-level vocabularies write a visible byte as itself, and the others, in order, from U+0100.
fn byte_written_as(character: char) -> Option<u8> {
    match u32::from(character).checked_sub(0x100) {
        None => u8::try_from(character).ok(),
        Some(rank) => (0..=0x20).chain(0x7F..=0xA0).chain([0xAD]).nth(rank as usize),
    }
}

/// SentencePiece writes a space as `▁`, and a lone byte as `<0x0A>`.
fn sentence_piece(text: &str) -> Vec<u8> {
    let digits = text.strip_prefix("<0x").and_then(|rest| rest.strip_suffix('>'));
    match digits.and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
        Some(byte) => vec![byte],
        None => text.replace('▁', " ").into_bytes(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentence_pieces_give_their_spaces_and_lone_bytes() {
        assert_eq!(sentence_piece("▁café"), " café".as_bytes());
        assert_eq!(sentence_piece("<0xE2>"), [0xE2]);
        assert_eq!(sentence_piece("<0xyz>"), b"<0xyz>");
    }
}
