//! A model of any family, with its tokenizer.

use std::path::Path;

use tokenizers::{Encoding, Tokenizer, TruncationParams};

use crate::{
    Result,
    bert::Bert,
    checkpoint::Checkpoint,
    config::{Config, Family},
    deberta::Deberta,
    modernbert::ModernBert,
    ranks::Ranks,
    unusable,
};

/// A text that is too long for it is cut.
#[derive(Debug)]
pub(crate) enum Model {
    Bert(Bert, Tokenizer),
    Deberta(Deberta, Tokenizer),
    ModernBert(ModernBert, Ranks),
}

impl Model {
    pub fn load(folder: &Path) -> Result<Self> {
        let config = Config::read(&folder.join("config.json"))?;
        let file = Checkpoint::open(&folder.join("model.safetensors"))?;
        let (words, longest) = (&folder.join("tokenizer.json"), config.longest());
        // A large vocabulary takes as long to load as the weights.
        Ok(match config.model_type {
            Family::Bert | Family::Roberta => {
                let both = rayon::join(|| Bert::load(file, config), || tokenizer(words, longest));
                Self::Bert(both.0?, both.1?)
            }
            Family::DebertaV2 => {
                let both =
                    rayon::join(|| Deberta::load(file, config), || tokenizer(words, longest));
                Self::Deberta(both.0?, both.1?)
            }
            Family::Modernbert => {
                let both = rayon::join(|| ModernBert::load(file, config), || Ranks::read(words));
                Self::ModernBert(both.0?, both.1?)
            }
        })
    }

    /// A vector of length one.
    pub fn embed(&self, text: &str) -> Result<Vec<f32>> {
        let vector = match self {
            Self::Bert(bert, words) => {
                bert.embed(&words.encode_fast(text, true).map_err(unusable)?)?
            }
            Self::ModernBert(bert, ranks) => bert.embed(&ranks.encode(text)?)?,
            Self::Deberta(..) => return Err(unusable("it is no embedder")),
        };
        let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
        Ok(vector.into_iter().map(|value| value / length.max(f32::EPSILON)).collect())
    }

    /// Each class's logit, for a question and a passage or for a source and a claim.
    pub fn classify(&self, first: &str, second: &str) -> Result<Vec<f32>> {
        let tokens = |words: &Tokenizer| -> Result<Encoding> {
            words.encode_fast((first, second), true).map_err(unusable)
        };
        match self {
            Self::Bert(bert, words) => bert.classify(&tokens(words)?),
            Self::Deberta(deberta, words) => deberta.classify(tokens(words)?.get_ids()),
            Self::ModernBert(..) => Err(unusable("it has no classifier")),
        }
    }
}

/// It cuts texts to `max_length` tokens.
fn tokenizer(path: &Path, max_length: usize) -> Result<Tokenizer> {
    let mut tokenizer = Tokenizer::from_file(path).map_err(unusable)?;
    let limit = TruncationParams { max_length, ..Default::default() };
    tokenizer.with_padding(None).with_truncation(Some(limit)).map_err(unusable)?;
    // A document's "[SEP]" is text.
    tokenizer.set_encode_special_tokens(true);
    Ok(tokenizer)
}
