//! The models that embed, rerank and judge, each from a folder in the Hugging Face layout.

mod bert;
mod checkpoint;
mod deberta;
mod layer;

use std::{fmt::Display, fs, path::Path, thread};

use carrel_engine::{Encode, EngineError, Result, Texts};
use serde::Deserialize;
use tokenizers::{Tokenizer, TruncationParams};

use self::{bert::Bert, checkpoint::Checkpoint, deberta::Deberta};

#[derive(Debug, Deserialize)]
struct Config {
    model_type: Family,
    num_hidden_layers: usize,
    num_attention_heads: usize,
    max_position_embeddings: usize,
    layer_norm_eps: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Family {
    Bert,
    Roberta,
    DebertaV2,
}

impl Config {
    /// RoBERTa keeps its first positions for padding.
    fn first_position(&self) -> usize {
        if self.model_type == Family::Roberta { 2 } else { 0 }
    }
}

#[derive(Debug)]
pub struct AnyEncoder {
    tokenizer: Tokenizer,
    network: Network,
}

#[derive(Debug)]
enum Network {
    Bert(Bert),
    Deberta(Deberta),
}

impl Encode for AnyEncoder {
    fn load(folder: &Path) -> Result<Self> {
        let config = fs::read(folder.join("config.json")).map_err(unusable)?;
        let config: Config = serde_json::from_slice(&config).map_err(unusable)?;
        let longest = config.max_position_embeddings.saturating_sub(config.first_position());
        // A large vocabulary takes as long to load as the weights.
        let (network, tokenizer) = thread::scope(|scope| {
            let tokenizer = scope.spawn(|| tokenizer(folder, longest));
            (Network::load(folder, config), tokenizer.join())
        });
        let (tokenizer, network) =
            (tokenizer.map_err(|_| unusable("its tokenizer is damaged"))??, network?);
        Ok(Self { tokenizer, network })
    }

    fn encode(&self, texts: &Texts) -> Result<Vec<f32>> {
        let tokens = match texts {
            Texts::One(text) => self.tokenizer.encode_fast(&**text, true),
            Texts::Pair(a, b) => self.tokenizer.encode_fast((&**a, &**b), true),
        };
        let tokens = tokens.map_err(unusable)?;
        match (&self.network, texts) {
            (Network::Bert(bert), Texts::One(_)) => bert.embed(&tokens),
            (Network::Bert(bert), Texts::Pair(..)) => bert.classify(&tokens),
            (Network::Deberta(deberta), Texts::Pair(..)) => deberta.classify(tokens.get_ids()),
            (Network::Deberta(_), Texts::One(_)) => Err(unusable("it is no embedder")),
        }
    }
}

impl Network {
    fn load(folder: &Path, config: Config) -> Result<Self> {
        let file = Checkpoint::open(&folder.join("model.safetensors"))?;
        Ok(match config.model_type {
            Family::Bert | Family::Roberta => Self::Bert(Bert::load(&file, config)?),
            Family::DebertaV2 => Self::Deberta(Deberta::load(file, config)?),
        })
    }
}

/// It cuts texts to `max_length` tokens.
fn tokenizer(folder: &Path, max_length: usize) -> Result<Tokenizer> {
    let mut tokenizer = Tokenizer::from_file(folder.join("tokenizer.json")).map_err(unusable)?;
    let limit = TruncationParams { max_length, ..Default::default() };
    tokenizer.with_padding(None).with_truncation(Some(limit)).map_err(unusable)?;
    // A document's "[SEP]" is text.
    tokenizer.set_encode_special_tokens(true);
    Ok(tokenizer)
}

fn unusable(cause: impl Display) -> EngineError {
    EngineError::Model(cause.to_string())
}
